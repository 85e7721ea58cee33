// Showing a diff. The host has aligned the lines; this marks words, folds what is unchanged and colours the syntax.

const contextLines = 6;
const linesPerPage = 1500;
const maxColouredLength = 2000;
const token = /;.*|[%@$!]?"[^"]*"|[%@$!#]?[\w.$-]+|\s+|./g;

// linesOf turns rows into the lines to show. A line has a mark, a text and perhaps the text that it is paired with.
function linesOf(rows, showRenames) {
  const lines = [];
  let additions = []; // of the current run of changes, which go after its removals
  const endRun = () => {
    for (const line of additions) lines.push(line);
    additions = [];
  };
  for (const row of rows) {
    const kind = row[0];
    const [before, after = before] = row.slice(1).split('\n');
    if (kind === '-') {
      lines.push({ mark: '-', text: before });
    } else if (kind === '+') {
      additions.push({ mark: '+', text: after });
    } else if (kind === '!' || (kind === '~' && showRenames)) {
      lines.push({ mark: '-', text: before, other: after });
      additions.push({ mark: '+', text: after, other: before });
      if (kind === '~') endRun(); // or a whole function could be one run
    } else {
      endRun();
      lines.push({ mark: ' ', text: after, was: kind === '~' ? before : undefined });
    }
  }
  endRun();
  return lines;
}

// labelOf returns the name of the block that a line starts, in IR or machine IR.
function labelOf(text) {
  return (/^ {2}(bb\.\d+)\b.*:$/.exec(text) ?? /^("[^"]*"|[\w.$-]+):\s*(;|$)/.exec(text))?.[1];
}

// fold puts each long run of unchanged lines into one item.
function fold(lines) {
  const items = [];
  for (let start = 0; start < lines.length;) {
    let end = start + 1;
    while (lines[start].mark === ' ' && lines[end]?.mark === ' ') end++;
    const from = start === 0 ? 2 : start + contextLines;
    const to = end === lines.length ? end : end - contextLines;
    if (to - from > contextLines) items.push(...lines.slice(start, from), { folded: lines.slice(from, to) }, ...lines.slice(to, end));
    else items.push(...lines.slice(start, end));
    start = end;
  }
  return items;
}

function syntaxOf(word) {
  if (word[0] === ';') return 'comment';
  if (word[0] === '%' || word[0] === '$') return 'local';
  if (word[0] === '@') return 'global';
  if (word[0] === '!' || word[0] === '#') return 'comment';
  if (/^(-?\d|"|(true|false|null|undef|poison|zeroinitializer)$)/.test(word)) return 'constant';
  return /^(i\d+|ptr|void|half|bfloat|float|double|label)$/.test(word) ? 'type' : '';
}

function drawWords({ text, other }) {
  if (text.length > maxColouredLength) return text;
  const words = text.match(token) ?? [];
  const others = other?.match(token);
  const label = labelOf(text);
  return words.map((word, i) => {
    const syntax = label && word.startsWith(label) ? 'label' : syntaxOf(word);
    const node = syntax ? html(`span.${syntax}`, {}, word) : word;
    return others && others[i] !== word && word.trim() && word[0] !== ';' ? html('mark', {}, node) : node;
  });
}

const lineClasses = { ' ': 'same', '-': 'removed', '+': 'added' };

function drawItem(item) {
  if (item.folded) {
    const button = html('button.more', { click: () => button.replaceWith(...paged(item.folded, linesPerPage, drawItem)) },
      `⋯ ${plural(item.folded.length, 'unchanged line')}`);
    return button;
  }
  item.node = html(`div.line.${lineClasses[item.mark]}`, { title: item.was && `was: ${item.was.trim()}` }, drawWords(item));
  return item.node;
}

// drawDiff returns the element of a diff, and a function that scrolls it to a block of the old or the new code.
function drawDiff(rows, showRenames) {
  const lines = linesOf(rows, showRenames);
  const node = html('div.diff', { tabindex: 0 }, html('div.lines', {}, paged(fold(lines), linesPerPage, drawItem)));
  const goTo = (block, isOld) => {
    const names = line => labelOf(isOld ? line.was ?? line.text : line.text) === block;
    const index = Math.max(0, lines.findIndex(line => line.mark !== (isOld ? '+' : '-') && names(line)));
    const line = lines[index];
    if (!line.node?.isConnected) {
      setChildren(node.firstChild, lines.slice(0, index).map(drawItem), paged(lines, linesPerPage, drawItem, index));
    }
    node.querySelector('.target')?.classList.remove('target');
    line.node.classList.add('target');
    line.node.scrollIntoView({ block: 'center' });
  };
  return { node, goTo };
}
