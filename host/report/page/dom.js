// Building the page. Children that are strings become text nodes, so nothing here can turn data into markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else if (value !== false && value !== undefined) node.setAttribute(name, value);
  }
  return setChildren(node, ...children);
}

// setChildren flattens lists, and leaves out null, undefined and false.
function setChildren(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false) node.append(child);
  }
  return node;
}

// html('td.number.good', {title: '...'}, ...children) makes an element with classes.
function html(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  return fill(document.createElement(tag), { class: classes.join(' ') || undefined, ...attributes }, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

// paged draws the first items, and ends them with a button that draws more.
function paged(items, pageSize, draw, from = 0) {
  const nodes = items.slice(from, from + pageSize).map(draw);
  const left = items.length - from - pageSize;
  if (left > 0) {
    const more = html('button.more', { click: () => more.replaceWith(...paged(items, pageSize, draw, from + pageSize)) },
      `Show more (${number(left)} left)`);
    nodes.push(more);
  }
  return nodes;
}

// choices is a row of buttons, of which one is pressed. Each option is a value and its label.
function choices(options, chosen, choose) {
  return html('div.choices', {}, options.map(([value, ...label]) =>
    html('button', { 'aria-pressed': String(value === chosen), click: () => choose(value) }, label)));
}

function searchBox(hint, value, search) {
  return html('input', { type: 'search', placeholder: hint, 'aria-label': hint, value, input: event => search(event.target.value) });
}

const number = n => n.toLocaleString('en-US');
const plural = (n, noun) => `${number(n)} ${noun}${n === 1 ? '' : 's'}`;

function duration(seconds) {
  if (seconds >= 1) return `${seconds.toFixed(2)} s`;
  if (seconds >= 0.001) return `${(seconds * 1e3).toFixed(1)} ms`;
  return `${Math.round(seconds * 1e6)} µs`;
}

// delta shows a difference in something of which less is better.
function delta(n) {
  if (n === 0) return html('span.delta', {}, '±0');
  return html(`span.delta.${n < 0 ? 'less' : 'greater'}`, {}, (n < 0 ? '−' : '+') + number(Math.abs(n)));
}

const openPieces = new Map();

// piece returns a promise of the data in one of the page's compressed pieces.
function piece(index) {
  if (!openPieces.has(index)) {
    const bytes = Uint8Array.from(atob(document.getElementById(`piece${index}`).textContent), c => c.charCodeAt(0));
    openPieces.set(index, new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json());
  }
  return openPieces.get(index);
}
