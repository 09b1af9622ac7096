// What is chosen, and the controls that change it.
const MOST_SITES = 15, PLAY_SECONDS = 20;

const spaces = new Map();
const chosen = {moment: 0, space: null, block: null, finding: null};
let drawCursor, player = null, present = [];

function chooseSpace(index) {
  if (chosen.space?.number === index) return;
  chosen.space = spaces.get(index) ?? spaces.set(index, new Space(index)).get(index);
  drawCursor = drawCurve(chosen.space);
  for (const button of byId("spaces").children)
    button.setAttribute("aria-pressed", Number(button.value) === index);
}

function goTo(moment, finding = null) {
  chosen.moment = Math.max(0, Math.min(Math.round(moment) || 0, lastMoment));
  chosen.finding = finding;
  draw();
}

function pick(block) {
  chosen.block = block;
  if (block !== null) chooseSpace(blocks.space[block]);
  draw();
}

function open(finding) {
  chosen.block = finding.block;
  if (finding.block !== null) chooseSpace(blocks.space[finding.block]);
  goTo(finding.at, finding);
}

// ---- The panels

const describe = block => `${counted(blocks.size[block], "byte")} at ${hex(blocks.start[block])}`;

function verbOf(event) {
  const kind = events.kind[event], block = events.block[event];
  return kind === ALLOCATED ? "allocated" : blocks.freed[block] === event ? "freed" : "evicted";
}

function drawEvent() {
  const event = chosen.moment - 1, block = events.block[event];
  if (event < 0 || events.kind[event] === AFRESH)
    return [html("p", {}, event < 0 ? "The run has not begun." : "The heap is drawn afresh from here.")];
  const manager = blocks.space[block] ? ` in ${run.spaces[blocks.space[block]]}` : "";
  return [html("p", {}, html("button", {id: "events-block", onclick: () => pick(block)}, describe(block)), verbOf(event) + manager),
    ...drawSites(sitesOf(events.stack[event]), 2)];
}

function drawLife(block) {
  if (block === null) return [html("p", {class: "hint"}, "No block is picked.")];
  const heir = heirOf(block), steps = [...new Set([blocks.allocated[block], blocks.freed[block], blocks.gone[block]])]
    .filter(event => events.block[event] === block).map(event => [verbOf(event), event]);
  if (heir !== null) steps.push(["reused", blocks.allocated[heir]]);
  return [html("p", {}, describe(block) + (blocks.freed[block] === NEVER ? ", never freed" : "")),
    ...steps.map(([verb, event]) => html("div", {class: event < chosen.moment ? "" : "later"},
      html("button", {id: `life-${verb}`, onclick: () => goTo(event + 1)}, `${verb}, event ${number(event + 1)}`),
      ...drawSites(sitesOf(events.stack[event]), 0)))];
}

function drawFinding(finding) {
  if (!finding) return [];
  const own = finding.sites.filter(site => !["allocated", "freed"].includes(site.role));
  return [html("h2", {}, `${finding.code} ${finding.kind}`), html("p", {}, finding.message),
    html("p", {}, finding.where ?? ""), ...drawSites(own, 2)];
}

function drawHolders() {
  const now = chosen.space.holders(present, chosen.moment), atPeak = chosen.space.atPeak;
  const rows = [...new Set([...now.keys(), ...atPeak.keys()])].map(stack =>
    ({stack, figures: [now.get(stack)?.bytes ?? 0, now.get(stack)?.count ?? 0, atPeak.get(stack)?.bytes ?? 0]}));
  rows.sort((a, b) => b.figures[0] - a.figures[0] || b.figures[2] - a.figures[2]);
  const rest = rows.splice(MOST_SITES);
  const row = (name, figures) => html("tr", {}, html("td", {}, name), ...figures.map(figure => html("td", {}, number(figure))));
  return [...rows.map(({stack, figures}) => row(sitesOf(stack).map(nameOf).join(" ← ") || "the C library", figures)),
    ...rest.length ? [row(counted(rest.length, "other site"), [0, 1, 2].map(i => rest.reduce((sum, each) => sum + each.figures[i], 0)))] : []];
}

function draw() {
  const {moment, space, block, finding} = chosen, focused = document.activeElement;
  present = space.present(moment);
  byId("moment").value = byId("number").value = moment;
  drawCursor(moment);
  const bump = space.number ? "" : html("span", {}, `| bump pointer ${hex(space.stretchesAt(moment)[0].end)}, the curve's top`);
  byId("totals").replaceChildren(...STATES.map((name, state) =>
    html("span", {}, html("b", {class: `cell ${name}`}, LETTERS[state]), ` ${name} ${number(space.bytes[state][moment])}`)), bump,
    html("small", {}, "in bytes, with headers and guards"));
  drawMap(space.cells(present, moment, block), !space.number, cell => pick(cell.block ?? space.latestAt(cell.address, moment)));
  byId("event").replaceChildren(...drawEvent());
  byId("finding").replaceChildren(...drawFinding(finding));
  byId("life").replaceChildren(...drawLife(block));
  byId("sites").replaceChildren(...drawHolders());
  drawArrows(run.views[finding?.view] ?? run.views.findLast(view => view.at === moment), block, pick);
  if (!focused.isConnected) // it has been drawn anew
    (byId(focused.id) ?? document.querySelector(`[data-block="${focused.dataset.block}"]`))?.focus();
}

// ---- The controls

function togglePlay() {
  clearInterval(player);
  const stride = Math.ceil(lastMoment / PLAY_SECONDS / 30);
  if (!player && chosen.moment === lastMoment) goTo(0);
  player = player ? null : setInterval(() => chosen.moment < lastMoment ? goTo(chosen.moment + stride) : togglePlay(),
    Math.min(500, Math.max(33, 1000 * PLAY_SECONDS / lastMoment)));
  byId("play").textContent = player ? "Pause" : "Play";
}

function pickNeighbour(direction) {
  const inOrder = present.sort((a, b) => blocks.start[a] - blocks.start[b]), index = inOrder.indexOf(chosen.block);
  if (inOrder.length) pick(inOrder.at(index < 0 ? Math.min(direction, 0) : (index + direction) % inOrder.length));
}

byId("moment").max = byId("number").max = lastMoment;
byId("moment").oninput = byId("number").onchange = event => goTo(Number(event.target.value));
byId("back").onclick = () => goTo(chosen.moment - 1);
byId("step").onclick = () => goTo(chosen.moment + 1);
byId("play").onclick = togglePlay;
byId("to-peak").onclick = () => goTo(chosen.space.peak);
byId("curve").onpointerdown = byId("curve").onpointermove = event =>
  event.buttons && goTo(event.offsetX / event.target.clientWidth * (lastMoment + 1) - 0.5);
byId("map").onkeydown = event => {
  const direction = {ArrowLeft: -1, ArrowRight: 1}[event.key];
  if (direction) pickNeighbour(direction);
};
document.onkeydown = event => {
  if (!event.ctrlKey && !event.metaKey) byId({",": "back", ".": "step", p: "play"}[event.key])?.click();
};
window.onresize = () => {
  drawCursor = drawCurve(chosen.space);
  drawCursor(chosen.moment);
};

document.title = byId("title").textContent = `The heap of ${run.title}`;
byId("of").textContent = `of ${number(lastMoment)}`;
byId("left-out").hidden = !run.leftOut;
byId("left-out").textContent = `This run was too long for one page, which leaves out ${counted(run.leftOut, "event")}. ` +
  "After the gap it shows only malloc's heap, as it was at each finding and at the end.";
byId("findings").append(...run.findings.map(finding =>
  html("button", {onclick: () => open(finding)}, `⚠ ${finding.kind}: ${finding.message}`)));

const inUse = [...new Set(blocks.space)].sort();
if (inUse.some(index => index))
  byId("spaces").append(...inUse.map(index =>
    html("button", {value: index, onclick: () => { chooseSpace(index); draw(); }}, run.spaces[index])));
chooseSpace(inUse[0] ?? 0);
if (run.findings.length) open(run.findings[0]);
else goTo(lastMoment);
document.body.classList.add("ready");
