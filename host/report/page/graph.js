// Drawing a control-flow graph where Graphviz has placed its parts.

const maxNameLength = 14;
const margin = 6;
const arrowLength = 6;

// Layouts have y growing upwards, and SVG downwards.
const flip = y => -y;

function shorten(name) {
  return name.length <= maxNameLength ? name : `${name.slice(0, maxNameLength - 6)}…${name.slice(-5)}`;
}

function drawLoop([left, bottom, right, top], header) {
  return svg('rect', { class: 'loop', x: left, y: flip(top), width: right - left, height: top - bottom, rx: 8 },
    svg('title', {}, `loop with header ${header.name}`));
}

// labelPlace returns a point beside a path, a little way from its start.
function labelPlace([x0, y0, x1, y1]) {
  const length = Math.hypot(x1 - x0, y1 - y0) || 1;
  const [dx, dy] = [(x1 - x0) / length, (y1 - y0) / length];
  const side = Math.abs(dx) < 0.4 ? -Math.sign(dy) : -Math.sign(dx); // away from the neighbouring edges
  return { x: x0 + dx * 8 + side * (5 + 8 * Math.abs(dx)), y: y0 + Math.sign(dy) * 8 };
}

function drawEdge({ from, to, isBack, points }, blocks) {
  const path = points.map((value, i) => i % 2 ? flip(value) : value);
  const labels = blocks[from].succs.filter(edge => edge.to === to && edge.label).map(edge => edge.label).join(', ');
  return svg('g', { class: isBack ? 'edge back' : 'edge' },
    svg('path', { d: `M${path.slice(0, 2)}C${path.slice(2)}`, 'marker-end': `url(#${isBack ? 'back' : 'forward'})` }),
    labels && svg('title', {}, labels),
    labels.length === 1 && svg('text', from === to ? { x: path[0] + 10, y: path[1] + 8 } : labelPlace(path), labels));
}

function drawBlock(block, [x, y], [width, height], classes, click) {
  return svg('g', { class: classes, transform: `translate(${x - width / 2} ${flip(y) - height / 2})`, click },
    svg('title', {}, `${block.name}: ${plural(block.size, 'instruction')}`),
    svg('rect', { width, height, rx: 4 }),
    svg('text', { x: width / 2, y: height / 2 }, shorten(block.name)));
}

function arrowhead(id) {
  return svg('marker', { id, viewBox: '0 0 1 1', refX: 1, refY: 0.5, markerWidth: arrowLength, markerHeight: arrowLength, markerUnits: 'userSpaceOnUse', orient: 'auto' },
    svg('path', { d: 'M0,0L1,0.5L0,1z' }));
}

// drawGraph gives the class "only" to the blocks whose names are in only.
function drawGraph({ blocks, loops, layout }, blockSize, only, goTo) {
  const [left, bottom, right, top] = layout.bounds;
  const [width, height] = [right - left + 2 * margin, top - bottom + 2 * margin];
  const headers = new Set(loops?.map(loop => loop.header));
  const node = svg('svg', { viewBox: [left - margin, flip(top) - margin, width, height].join(' '), role: 'img' },
    arrowhead('forward'), arrowhead('back'),
    layout.loops.map((bounds, i) => drawLoop(bounds, blocks[loops[i].header])),
    layout.edges.map(edge => drawEdge(edge, blocks)),
    blocks.map((block, i) => {
      const classes = `block ${headers.has(i) ? 'header' : ''} ${only.has(block.name) ? 'only' : ''}`;
      return drawBlock(block, layout.blocks[i], blockSize, classes, () => goTo(block.name));
    }));
  node.style.setProperty('--width', `${width}px`);
  return node;
}

function drawFigure(title, picture, report, only, goTo) {
  const facts = `${plural(picture.blocks?.length ?? 0, 'block')}, ${plural(picture.loops?.length ?? 0, 'loop')}`;
  const excuse = report.hasGraphviz ? 'Graphviz did not lay this one out within the limits. The dot-cfg step writes any graph.'
    : 'Install Graphviz, and make the report again, to see the graph.';
  return html(`figure.${title.toLowerCase().replaceAll(' ', '-')}`, {},
    html('figcaption', {}, html('b', {}, title), ' ', facts),
    html('div.canvas', {}, picture.layout ? drawGraph(picture, report.blockSize, only, goTo) : html('p.empty', {}, excuse)));
}

// drawGraphs shows the graphs of a change, and marks the blocks that it removes or adds. Only names tell that for sure, not numbers.
function drawGraphs({ rows, before, after }, report, goTo) {
  if (!before && !after) return null;
  const labels = mark => new Set(rows.filter(row => row[0] === mark).map(row => labelOf(row.slice(1))));
  const [removed, added] = [labels('-'), labels('+')];
  const without = (names, others) => new Set([...names].filter(name => !others.has(name) && !/^\d/.test(name)));
  if (before && after && JSON.stringify(before.layout) === JSON.stringify(after.layout) && before.blocks?.length === after.blocks?.length) {
    return html('div.graphs', {}, drawFigure(after.layout ? 'Before and after' : 'After', after, report, new Set(), name => goTo(name, false)));
  }
  return html('div.graphs', {},
    before && drawFigure('Before', before, report, without(removed, added), name => goTo(name, true)),
    after && drawFigure('After', after, report, without(added, removed), name => goTo(name, false)));
}

// showEntries scrolls each graph that is on the page, and too wide for it, to its entry block.
function showEntries() {
  for (const canvas of document.querySelectorAll('.canvas:has(.block)')) {
    const entry = canvas.querySelector('.block').getBoundingClientRect();
    canvas.scrollLeft = entry.left - canvas.getBoundingClientRect().left - (canvas.clientWidth - entry.width) / 2;
  }
}
