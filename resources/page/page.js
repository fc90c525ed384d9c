
"use strict";
// Nothing is inferred here: every number and verdict is looked up. Users' text only ever goes
// into textContent.
const data = JSON.parse(document.getElementById("answers").textContent);
const byId = (id) => document.getElementById(id);
const clickable = new Set(data.parts.flatMap((part) => part.clickable));
const partOf = [];
data.parts.forEach((part, index) => part.nodes.forEach((node) => (partOf[node] = index)));
const MOST_CHIPS = 40;

let position = 0; // among the frames
let frame, clicks, focus, before, zoomed = false;

function make(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

function makeShape(parent, tag, attributes) {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function putAt(element, [left, top, width, height]) {
  Object.assign(element.style, { left: `${left}px`, top: `${top}px`, width: `${width}px` });
  element.style[element.matches(".note") ? "minHeight" : "height"] = `${height}px`;
}

// Looking up

function lookUp(bases, clicked) {
  const distributions = [], conflict = [];
  data.parts.forEach((part, index) => {
    const combination = part.clickable.reduce(
      (sum, node) => sum * (data.nodes[node].states.length + 1) + (clicked[node] ?? -1) + 1, 0);
    const row = part.tables[bases[index]].posteriors[combination];
    if (row.conflict) conflict.push(...row.conflict);
    else part.nodes.forEach((node, at) => (distributions[node] = data.distributions[row[at]]));
  });
  return { distributions: conflict.length ? [] : distributions, conflict };
}

function relations() {
  if (focus === null) return null;
  const part = data.parts[partOf[focus]];
  const mask = part.clickable.reduce((sum, node) => sum * 2 + (node in clicks), 0);
  const table = part.tables[frame.start.bases[partOf[focus]]];
  const [connected, ends, blanket] = data.relations[table.relations[mask][focus]];
  const open = new Set();
  for (let at = 0; at < ends.length; at += 2) open.add(`${ends[at]},${ends[at + 1]}`);
  return { connected: new Set(connected), open, blanket: new Map(blanket) };
}

function finding(node) {
  const { name, states } = data.nodes[node], own = frame.findings[node];
  if (node in clicks) return { text: `${name} = ${states[clicks[node]]}`, state: clicks[node], kind: "seen" };
  return own && !(node in frame.start.clicks) ? own : null;
}

const isEvidenceChanged = () => data.nodes.some((_, node) => clicks[node] !== frame.start.clicks[node]);
const isSceneUnchanged = () => !isEvidenceChanged() && focus === frame.focus;
const isKnown = (node) => (finding(node)?.state ?? null) !== null;
const isShown = (node) => !frame.shown || frame.shown.includes(node);
const hasLayer = (layer) => frame.layers.includes(layer);

// Acting

function go(to) {
  position = Math.max(0, Math.min(to, data.frames.length - 1));
  frame = data.frames[position];
  clicks = { ...frame.start.clicks };
  focus = frame.focus;
  before = frame.previous && lookUp(frame.previous.bases, frame.previous.clicks);
  byId("lesson").style.minHeight = "";
  showLesson();
  fit();
  show();
}

function toggle(node, state) {
  const now = lookUp(frame.start.bases, clicks);
  if (!now.conflict.length) before = now;
  if (clicks[node] === state) delete clicks[node];
  else clicks[node] = state;
  show();
}

function focusOn(node) {
  focus = node;
  show();
}

// Building

function makeNode(element, node, inGraph) {
  const { name, states, focusable, histogram, continuous, tagSide } = data.nodes[node];
  const title = make(element, "button", "name");
  const sign = make(title, "span", "sign");
  make(title, "span", "", name);
  title.disabled = !focusable;
  title.onclick = () => focusOn(node);
  const plot = continuous ? makePlot(element) : null;
  if (plot && inGraph) plot.box.onclick = () => byId(`node${node}`).scrollIntoView({ block: "center" });
  const several = continuous ? "values" : inGraph && histogram ? "columns" : "";
  const holder = several ? make(element, "div", several) : element;
  if (!inGraph) element.id = `node${node}`;
  const rows = (continuous && inGraph ? [] : states).map((label, state) => {
    const row = make(holder, "button", "row");
    make(row, "span", "label", label);
    make(row, "span", "value");
    row.disabled = !clickable.has(node);
    row.onclick = () => toggle(node, state);
    return row;
  });
  const tag = inGraph ? make(element, "span", `tag side${tagSide}`) : null;
  return { element, node, sign, rows, tag, plot };
}

function makePlot(parent) {
  const box = make(parent, "div", "plot");
  const picture = box.appendChild(byId("arrows").cloneNode());
  picture.removeAttribute("id");
  picture.setAttribute("viewBox", "0 0 200 100");
  picture.setAttribute("preserveAspectRatio", "none");
  const flipped = makeShape(picture, "g", { transform: "matrix(1 0 0 -1 0 100)" });
  const ends = make(box, "div", "ends");
  return {
    box, area: makeShape(flipped, "polygon", {}), spikes: makeShape(flipped, "path", {}),
    low: make(ends, "span"), high: make(ends, "span"), words: make(box, "div", "words"),
  };
}

make(byId("bars"), "h2", "", "Nodes");
if (clickable.size < data.nodes.length) {
  make(byId("bars"), "p", "quiet", clickable.size
    ? "Only the nodes with tall bars can be observed on this page."
    : "No node can be observed on this page.");
}
const listed = [...data.nodes.keys()].sort((a, b) => clickable.has(b) - clickable.has(a));
const views = [
  ...data.nodes.map((each, node) => {
    const card = make(byId("graph"), "div", "card");
    putAt(card, each.box);
    return makeNode(card, node, true);
  }),
  ...listed.map((node) => makeNode(make(byId("bars"), "div"), node, false)),
];
for (const note of data.notes) putAt(make(byId("graph"), "div", "note", note.text), note.box);
const arrows = data.arrows.map(([tail, head, line, point, [x, y]]) => {
  const group = makeShape(byId("arrows"), "g", {});
  makeShape(group, "path", { class: "line", d: line });
  makeShape(group, "path", { class: "head", d: point });
  makeShape(group, "path", { class: "cross", d: `M${x - 9} ${y - 9}l18 18m0 -18l-18 18` });
  return { group, tail, head };
});
const links = makeShape(makeShape(byId("arrows"), "g", { class: "dashed" }), "path", { class: "line" });

// Showing

function showLesson() {
  byId("lesson").hidden = byId("steps").hidden = !data.steps;
  byId("description").hidden = position > 0;
  // The numbers in a caption and an answer were computed for the step's own evidence.
  const isStale = isEvidenceChanged(), hasFigures = frame.answer || frame.maskedCaption !== frame.caption;
  byId("caption").textContent = isStale ? frame.maskedCaption : frame.caption;
  byId("answer").textContent = frame.heldBack ? "What do you predict?" : isStale ? "" : frame.answer;
  byId("changed").hidden = !(isStale && hasFigures);
  byId("answer").className = frame.heldBack ? "held" : "";
  byId("place").textContent = frame.number ? `Step ${frame.number} of ${data.steps}` : "Explore";
  byId("next").textContent = frame.heldBack ? "Reveal" : "Next ▸";
  byId("back").disabled = position === 0;
  byId("next").disabled = position === data.frames.length - 1;
}

function fit() {
  const [left, top, width, height] = frame.view, READABLE = 0.85;
  const whole = Math.min(byId("window").offsetWidth / width, ((data.steps ? 0.6 : 0.75) * innerHeight) / height, 1.2);
  const scale = zoomed ? Math.max(whole, READABLE) : whole;
  byId("zoom").hidden = whole >= READABLE - 0.1 && !zoomed;
  byId("zoom").textContent = zoomed ? "Fit" : "Zoom in";
  Object.assign(byId("frame").style, {
    width: `${Math.floor(width * scale)}px`, height: `${Math.floor(height * scale)}px`,
  });
  byId("graph").style.transform = `scale(${scale}) translate(${-left}px, ${-top}px)`;
}

function standing(node, sets) {
  if (!sets || (isKnown(node) && node !== focus)) return "";
  if (node === focus) return "focus";
  const found = sets.connected.has(node) ? "connected" : "separated";
  return hasLayer(`d-${found}`) ? found : "";
}

function showPlot(plot, [line, spikes, low, high, words] = ["", [], "", "", "continuous"]) {
  const across = line.split(" ").map((point) => point.split(",")[0]);
  plot.area.setAttribute("points", line && `${across[0]},0 ${line} ${across.at(-1)},0`);
  plot.spikes.setAttribute("d", spikes.map(([x, y]) => `M${x} 0V${y}`).join(""));
  [plot.low.textContent, plot.high.textContent, plot.words.textContent] = [low, high, words];
}

function isInView(node) {
  const [x, y, width, height] = data.nodes[node].box, [left, top, across, down] = frame.view;
  return isShown(node) && x >= left && y >= top && x + width <= left + across && y + height <= top + down;
}

const isCut = ({ tail, head }) => !isInView(tail) || !isInView(head);

function showNode({ element, node, sign, rows, tag, plot }, now, sets, marks) {
  const found = finding(node), stands = standing(node, sets), bars = hasLayer("bars");
  const role = (hasLayer("Markov blanket") && sets?.blanket.get(node)) || "";
  const conflict = now.conflict.includes(node);
  element.hidden = tag ? !isInView(node) : !isShown(node);
  element.className = [
    tag && "card", stands, role && "blanket", isKnown(node) && "known", conflict && "conflict", !bars && "bare",
  ].filter(Boolean).join(" ");
  const own = { do: "do", soft: "a:b" }[found?.kind] ?? (stands === "separated" ? "⊥" : "");
  sign.textContent = tag ? (conflict ? "!" : own) : "";
  if (tag) {
    tag.textContent = marks ? marks.tags[node] ?? "" : stands === "focus" ? "focus" : role;
    tag.classList.toggle("mark", Boolean(marks));
    const count = arrows.filter((arrow) => (arrow.tail === node || arrow.head === node) && isCut(arrow)).length;
    element.dataset.hiddenArrows = count ? `+${count} arrow${count > 1 ? "s" : ""}` : "";
  }
  const [values, texts, density] = (bars && now.distributions[node]) || [];
  if (plot) showPlot(plot, density);
  const earlier = before?.distributions[node]?.[0];
  const moved = values && earlier && values.some((value, state) => value !== earlier[state]);
  rows.forEach((row, state) => {
    row.lastChild.textContent = texts?.[state] ?? "";
    row.title = `${data.nodes[node].name} = ${row.firstChild.textContent} ${row.lastChild.textContent}`;
    row.style.setProperty("--value", `${100 * (values?.[state] ?? 0)}%`);
    row.style.setProperty("--before", `${100 * (earlier?.[state] ?? 0)}%`);
    row.classList.toggle("ticked", Boolean(moved) && hasLayer("previous value") && !isKnown(node));
    row.setAttribute("aria-pressed", found?.state === state);
  });
}

function showArrows(sets, marks) {
  const strokes = new Map();
  if (sets && hasLayer("open paths")) for (const arrow of sets.open) strokes.set(arrow, "open");
  for (const [field, stroke] of [["lit", "open"], ["blocked", "blocked"], ["dashed", "dashed"]]) {
    for (const arrow of marks?.[field] ?? []) strokes.set(arrow.join(), stroke);
  }
  for (const { group, tail, head } of arrows) {
    const stroke = finding(head)?.kind === "do" ? "cut" : strokes.get(`${tail},${head}`);
    group.setAttribute("class", stroke ?? "");
    group.toggleAttribute("hidden", isCut({ tail, head }));
  }
  byId("arrows").classList.toggle("headless", Boolean(marks?.headless));
  links.setAttribute("d", marks?.links ?? "");
  links.parentNode.toggleAttribute("hidden", !marks?.links);
}

function showLegend(marks) {
  const key = marks?.key ?? {};
  byId("legend").replaceChildren();
  for (const [name, text] of [
    ["conflict", "impossible together"], ["known", "observed"], ["cut", "cut by do"],
    ["connected", "d-connected"], ["separated", "d-separated"], ["open", key.lit ?? "open path"],
    ["blocked", "blocked path"], ["dashed", key.dashed ?? key.links ?? "added link"], ["blanket", "blanket"],
    ["ticked", "before"],
  ]) {
    const found = [...byId("graph").querySelectorAll(`.${name}`)];
    if (found.some((each) => !each.closest("[hidden]"))) {
      const entry = make(byId("legend"), "span");
      make(entry, "span", `sample ${name}`);
      entry.append(text);
    }
  }
}

function showReport() {
  byId("report").replaceChildren();
  for (const block of isSceneUnchanged() ? frame.report : []) {
    if (!block.rows) {
      make(byId("report"), block.kind === "heading" ? "h2" : "p", block.kind, block.text);
      continue;
    }
    const table = make(make(byId("report"), "div", "scroll"), "table");
    block.rows.forEach((cells, index) => {
      const kind = ["marked", "lit"].find((each) => block[each].includes(index - 1));
      const row = make(table, "tr", kind);
      for (const cell of cells) make(row, index ? "td" : "th", "", cell);
    });
  }
}

function showChips(heading, nodes, className, text, act) {
  make(byId("situation"), "h2", "", heading);
  const chips = make(byId("situation"), "div", "chips", nodes.length ? "" : "None");
  chips.dataset.set = className;
  for (const node of nodes.slice(0, MOST_CHIPS)) {
    const chip = make(chips, "button", `chip ${className}`, text(node));
    chip.onclick = act(node);
    chip.disabled = !chip.onclick;
  }
  if (nodes.length > MOST_CHIPS) make(chips, "span", "quiet", `and ${nodes.length - MOST_CHIPS} more`);
}

function showSituation(now, sets) {
  const nodes = [...data.nodes.keys()].filter(isShown), name = (node) => data.nodes[node].name;
  const stated = (node) => finding(node).text + (node in clicks ? " ×" : "");
  const retract = (node) => (node in clicks ? () => toggle(node, clicks[node]) : null);
  const refocus = (node) => (data.nodes[node].focusable ? () => focusOn(node) : null);
  byId("situation").replaceChildren();
  showChips("Evidence", nodes.filter(finding), "finding", stated, retract);
  const clash = now.conflict.map((node) => finding(node).text).join(" with ");
  byId("impossible").textContent = clash && `Impossible evidence: ${clash}. There are no probabilities.`;
  if (clash) showChips("Retract one of these", now.conflict, "conflict", stated, retract);
  if (!sets) {
    if (frame.layers.length && focus === null) {
      make(byId("situation"), "p", "quiet", "Tap a state to observe it, or a name to focus on it.");
    }
    return;
  }
  for (const set of ["separated", "connected"].filter((each) => hasLayer(`d-${each}`))) {
    const members = nodes.filter((node) => standing(node, sets) === set);
    showChips(`d-${set} ${set === "separated" ? "from" : "to"} ${name(focus)}`, members, set, name, refocus);
  }
  if (hasLayer("Markov blanket")) {
    const member = (node) => `${name(node)} (${sets.blanket.get(node)})`;
    showChips(`Markov blanket of ${name(focus)}`, [...sets.blanket.keys()], "blanket", member, refocus);
  }
}

function show() {
  const now = lookUp(frame.start.bases, clicks), marks = isSceneUnchanged() ? frame.marks : null;
  const sets = marks ? null : relations();
  // What is above the finger changes height, and the row that was tapped must stay under it.
  const held = document.activeElement.closest("#bars, #graph") && document.activeElement;
  const top = held?.getBoundingClientRect().top;
  if (data.steps) { // measuring forces a layout, which a page without a lesson is spared
    byId("lesson").style.minHeight = `${byId("lesson").offsetHeight}px`;
    showLesson();
  }
  for (const view of views) showNode(view, now, sets, marks);
  showArrows(sets, marks);
  showLegend(marks);
  showReport();
  showSituation(now, sets);
  if (held) scrollBy(0, held.getBoundingClientRect().top - top);
}

function turn(by) {
  if (document.activeElement.closest("#bars, #graph")) document.activeElement.blur();
  go(position + by);
  scrollTo(0, 0);
}

byId("back").onclick = () => turn(-1);
byId("next").onclick = () => turn(1);
byId("restore").onclick = () => go(position);
byId("zoom").onclick = () => { zoomed = !zoomed; fit(); };
addEventListener("resize", fit);
addEventListener("keydown", (event) => {
  const by = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  if (by && data.steps && !event.altKey) {
    event.preventDefault();
    turn(by);
  }
});
go(0);
