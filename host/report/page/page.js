// The page: the pipeline on top, and under it either the changed functions or the remarks.

const functionsPerPage = 200;
const remarksPerPage = 300;
const remarksBesideDiff = 50;

let report;

// What the user has chosen. A null pass means all of them.
const state = {
  module: null, pass: null, tab: 'functions',
  search: '', order: 'module', function: null, change: null, showRenames: false,
  remarkSearch: '', remarkKind: null,
};

// The parts of the page that are drawn again on their own.
const parts = { functions: html('div.list'), detail: html('section.detail'), remarks: html('div.remarks') };

function choose(choice, redraw = drawPage) {
  Object.assign(state, choice);
  redraw();
}

const contains = (text, search) => text.toLowerCase().includes(search.toLowerCase());
const byChosenPass = item => state.pass === null || item.pass === state.pass;
const wallTime = pass => pass.time + pass.boundary + pass.verify;
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);

// The host writes the cost of what the target cannot compile as 2**64 - 1.
const isInvalid = value => value > 2 ** 63;

// measured returns the size or the cost of a version, or undefined. A function that does not exist has no instructions.
const measured = (version, measure) => version.size === 0 && measure === 'cost' ? 0 : version[measure];

// growth returns how much some changes add to a measure, as far as that is known.
function growth(changes, measure) {
  return sum(changes, change => {
    const [before, after] = [measured(change.before, measure), measured(change.after, measure)];
    return isInvalid(before) || isInvalid(after) ? 0 : after - before || 0;
  });
}

// prepare fills in the lists that are empty, and gives each pass its changes.
function prepare(module) {
  for (const list of ['passes', 'functions', 'remarks']) module[list] ??= [];
  for (const pass of module.passes) pass.changes = [];
  for (const f of module.functions.filter(f => !f.isGlobals)) {
    for (const change of f.changes) module.passes[change.pass].changes.push(change);
  }
  module.hasCosts = module.functions.some(f => f.changes.some(change => 'cost' in change.before || 'cost' in change.after));
}

function drawHeader() {
  const { module } = state;
  const picker = html('select', { 'aria-label': 'Input', change: event => openModule(report.modules[event.target.selectedIndex]) },
    report.modules.map(m => html('option', { selected: m === module && '' }, m.name)));
  const changed = module.functions.filter(f => !f.isGlobals).length;
  return html('header', {},
    html('span.brand', {}, 'passhost'),
    report.modules.length > 1 ? picker : html('h1', {}, module.name),
    html('span.faint', {}, module.triple),
    html('span.summary', {}, `${plural(changed, 'function')} changed, of ${number(module.defined)} defined`),
    html('span.legend', {}, `${duration(sum(module.passes, wallTime))} in`,
      html('i.time'), 'passes', html('i.boundary'), 'process boundary', html('i.verify'), 'verifying'));
}

function drawTimeBar(pass, longest) {
  const title = `pass ${duration(pass.time)}, process boundary ${duration(pass.boundary)}, verifying ${duration(pass.verify)}`;
  return html('div.bar', { title }, ['time', 'boundary', 'verify'].map(part => {
    const segment = html(`i.${part}`);
    segment.style.width = `${100 * pass[part] / longest}%`;
    return segment;
  }));
}

function drawPipeline() {
  const { passes, hasCosts, costKind } = state.module;
  const longest = Math.max(...passes.map(wallTime));
  const fact = (label, value) => html('div.fact', { title: label }, html('span', {}, label), value);
  return html('nav.pipeline', { 'aria-label': 'Pipeline' }, passes.map((pass, i) =>
    html(`button.pass${pass.failure ? '.failed' : ''}${pass.changes.length ? '' : '.idle'}`, {
      'aria-pressed': String(state.pass === i),
      click: () => choose({ pass: state.pass === i ? null : i, change: null }),
    },
    html('div.title', { title: `${pass.step}, from ${pass.plugin}` }, html('b', {}, pass.name), html('span', {}, duration(pass.time))),
    drawTimeBar(pass, longest),
    pass.step !== pass.name && fact(pass.step),
    fact('functions changed', number(pass.changes.length)),
    pass.changes.length > 0 && [
      fact('instructions', delta(growth(pass.changes, 'size'))),
      hasCosts && fact(`${costKind} cost`, delta(growth(pass.changes, 'cost'))),
    ],
    Object.entries(pass.counters).map(([name, n]) => fact(name.replace(/^Number of /, ''), number(n))))));
}

// Each order also says whose growth the list shows.
const orders = {
  module: { label: 'In order of change', measure: 'size', compare: () => 0 },
  name: { label: 'By name', measure: 'size', compare: (a, b) => a.f.name < b.f.name ? -1 : 1 },
  shrunk: { label: 'Most shrunk first', measure: 'size', compare: (a, b) => a.growth - b.growth },
  grown: { label: 'Most grown first', measure: 'size', compare: (a, b) => b.growth - a.growth },
  cheaper: { label: 'Most cost saved first', measure: 'cost', compare: (a, b) => a.growth - b.growth },
  dearer: { label: 'Most cost added first', measure: 'cost', compare: (a, b) => b.growth - a.growth },
};

function listedFunctions() {
  const { measure, compare } = orders[state.order];
  return state.module.functions
    .filter(f => contains(f.name, state.search) && f.changes.some(byChosenPass))
    .map(f => ({ f, growth: growth(f.changes.filter(byChosenPass), measure) }))
    .sort(compare);
}

function drawFunctions() {
  const listed = listedFunctions();
  if (!listed.some(({ f }) => f === state.function)) Object.assign(state, { function: listed[0]?.f, change: null });
  const select = (button, f) => {
    parts.functions.querySelector('[aria-pressed=true]')?.setAttribute('aria-pressed', 'false');
    button.setAttribute('aria-pressed', 'true');
    choose({ function: f, change: null }, drawDetail);
  };
  setChildren(parts.functions, paged(listed, functionsPerPage, item =>
    html('button.function', { 'aria-pressed': String(item.f === state.function), title: item.f.name, click: event => select(event.currentTarget, item.f) },
      html('span.name', {}, item.f.name), !item.f.isGlobals && delta(item.growth))));
  drawDetail();
}

// stepThroughFunctions lets the arrow keys move along the list.
function stepThroughFunctions(event) {
  const next = { ArrowDown: event.target.nextElementSibling, ArrowUp: event.target.previousElementSibling }[event.key];
  if (next && event.target.matches('.function')) {
    event.preventDefault();
    next.focus();
    if (next.matches('.function')) next.click();
  }
}

function drawSidebar() {
  return html('aside', { keydown: stepThroughFunctions },
    searchBox('Find a function', state.search, search => choose({ search }, drawFunctions)),
    html('select', { 'aria-label': 'Order', change: event => choose({ order: event.target.value, function: null }, drawFunctions) },
      Object.entries(orders).filter(([, { measure }]) => measure === 'size' || state.module.hasCosts)
        .map(([value, { label }]) => html('option', { value, selected: value === state.order && '' }, label))),
    parts.functions);
}

function drawMeasure(label, measure, versions) {
  const values = versions.map(version => measured(version, measure));
  if (values.includes(undefined)) return null;
  const text = values.map(value => isInvalid(value) ? 'Invalid' : number(value)).join(' → ');
  return html('span.measure', {}, html('span.faint', {}, label), ` ${text} `, !values.some(isInvalid) && delta(values[1] - values[0]));
}

let latestDetail = 0;

async function drawDetail() {
  const { function: f, module } = state;
  const ticket = ++latestDetail;
  if (!f) {
    setChildren(parts.detail, html('p.empty', {}, state.search ? 'No changed function has such a name.' : 'No function was changed.'));
    return;
  }
  const details = (await piece(f.piece))[f.index];
  if (ticket !== latestDetail) return; // the user has moved on

  // The detail after those of the changes is that of them all.
  const chosen = state.change ?? (state.pass === null ? details.length - 1 : f.changes.findIndex(byChosenPass));
  const changes = chosen < f.changes.length ? [f.changes[chosen]] : f.changes;
  const ends = [changes[0].before, changes.at(-1).after];
  const tabs = f.changes.map((change, i) => [i, module.passes[change.pass].name]);
  if (details.length > 1) tabs.push([f.changes.length, 'All passes']);

  const { rows } = details[chosen];
  const renamed = rows.filter(row => row[0] === '~').length;
  const onlyRenames = renamed > 0 && rows.every(row => row[0] === ' ' || row[0] === '~' || labelOf(row.slice(1)));
  const diff = drawDiff(rows, state.showRenames || onlyRenames);
  const remarks = module.remarks.filter(remark => remark.function === f.name && (changes.length > 1 || remark.pass === changes[0].pass));
  setChildren(parts.detail,
    html('div.heading', {}, html('h2', { title: f.name }, f.name),
      !f.isGlobals && [drawMeasure('instructions', 'size', ends), module.hasCosts && drawMeasure(`${module.costKind} cost`, 'cost', ends)]),
    html('div.toolbar', {}, choices(tabs, chosen, change => choose({ change }, drawDetail)),
      renamed > 0 && !onlyRenames && html('label', {},
        html('input', { type: 'checkbox', checked: state.showRenames && '', change: event => choose({ showRenames: event.target.checked }, drawDetail) }),
        `Show ${plural(renamed, 'line')} where only names or comments changed`)),
    remarks.length > 0 && html('div.notes', {}, paged(remarks, remarksBesideDiff, remark => drawRemark(remark, false))),
    html('div.panes', {}, diff.node, drawGraphs(details[chosen], report, diff.goTo)));
  showEntries();
}

function drawRemark(remark, withFunction) {
  const f = withFunction && state.module.functions.find(f => f.name === remark.function);
  const open = () => {
    const change = f.changes.findIndex(change => change.pass === remark.pass);
    choose({ tab: 'functions', pass: null, search: '', function: f, change: change < 0 ? null : change });
  };
  return html('div.remark', {},
    html('span.kind', { 'data-kind': remark.kind, title: remark.name }, remark.kind),
    html('span.by', {}, state.module.passes[remark.pass].name),
    withFunction && html(f ? 'button.name' : 'span.name', { title: remark.function, click: f && open }, remark.function),
    html('span.text', {}, remark.text),
    html('span.faint', {}, remark.location));
}

function drawRemarks() {
  const found = state.module.remarks.filter(remark => byChosenPass(remark) && (state.remarkKind ?? remark.kind) === remark.kind &&
    contains([remark.function, remark.text, remark.location, remark.name, state.module.passes[remark.pass].name].join('\n'), state.remarkSearch));
  setChildren(parts.remarks, found.length ? paged(found, remarksPerPage, remark => drawRemark(remark, true)) : html('p.empty', {}, 'No remarks.'));
}

function drawRemarksTab() {
  const counts = new Map();
  for (const { kind } of state.module.remarks.filter(byChosenPass)) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  if (!counts.has(state.remarkKind)) state.remarkKind = null;
  drawRemarks();
  return html('main.wide', {},
    html('div.toolbar', {},
      choices([[null, 'All'], ...[...counts].map(([kind, n]) => [kind, `${kind} ${number(n)}`])], state.remarkKind, remarkKind => choose({ remarkKind })),
      searchBox('Filter by text, function, pass or file', state.remarkSearch, remarkSearch => choose({ remarkSearch }, drawRemarks))),
    parts.remarks);
}

function drawFunctionsTab() {
  drawFunctions();
  return html('main', {}, drawSidebar(), parts.detail);
}

function drawPage() {
  const { module } = state;
  const scrolled = document.querySelector('.pipeline')?.scrollLeft ?? 0;
  const tab = (value, label, n) => [value, label, html('span.count', {}, number(n))];
  const pipeline = drawPipeline();
  setChildren(document.getElementById('page'),
    drawHeader(), pipeline,
    module.passes.filter(pass => pass.failure).map(pass => html('pre.failure', {}, pass.failure)),
    html('div.tabs', {},
      choices([
        tab('functions', 'Changes', module.functions.filter(f => f.changes.some(byChosenPass)).length),
        tab('remarks', 'Remarks', module.remarks.filter(byChosenPass).length),
      ], state.tab, tab => choose({ tab })),
      state.pass !== null && html('button.chip', { click: () => choose({ pass: null, change: null }) }, `only ${module.passes[state.pass].name} ×`)),
    state.tab === 'functions' ? drawFunctionsTab() : drawRemarksTab());
  pipeline.scrollLeft = scrolled;
}

function openModule(module) {
  document.title = `${module.name} · passhost`;
  choose({ module, order: 'module', pass: null, function: null, change: null });
}

async function start() {
  document.body.append(html('div', { id: 'page' }, html('p.empty', {}, 'No pipeline ran.')));
  report = await piece(0);
  report.modules?.forEach(prepare);
  if (report.modules) openModule(report.modules[0]);
}

start();
