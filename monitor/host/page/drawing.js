// Turns the run into elements. All of the program's text goes in as text, and never as markup.
const MOST_BOXES = 80;

const byId = id => document.getElementById(id);
const hex = address => `0x${address.toString(16).padStart(8, "0")}`;
const number = value => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes))
    if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// ---- Sites

const sitesOf = stack => stack >= FIRST_COMMAND ? [{command: stack - FIRST_COMMAND}] : run.stacks[stack];

function nameOf(site) {
  if (site.command !== undefined) return `${run.command} ${site.command}`;
  return site.function ? `${site.function}  ${site.file}:${site.line}` : hex(site.address);
}

function sourceOf(site, context) {
  const lines = run.sources[site.file] ?? {}, rows = [];
  for (let line = site.line - context; line <= site.line + context; line++)
    if (line in lines)
      rows.push(html(line === site.line ? "mark" : "span", {}, `${String(line).padStart(4)}  ${lines[line]}\n`));
  return rows.length ? [html("pre", {}, ...rows)] : [];
}

function drawSites(sites, context) {
  return sites.flatMap((site, index) => [
    html("p", {class: "site"}, (index ? "called from " : "") + nameOf(site)),
    ...index ? [] : sourceOf(site, context)]);
}

// ---- The curve. Each state has a texture as well as a colour.

function texture(context, state) {
  const tile = new OffscreenCanvas(8, 8), pen = tile.getContext("2d");
  pen.fillStyle = getComputedStyle(document.body).getPropertyValue(`--${STATES[state]}`);
  pen.fillRect(0, 0, 8, 8);
  pen.fillStyle = state === REUSABLE ? "#fff" : "#8a6d00";
  if (state === REUSABLE) pen.fillRect(3, 3, 1, 1);
  if (state === QUARANTINED) for (let i = 0; i < 8; i++) pen.fillRect(i, 7 - i, 1, 1);
  return context.createPattern(tile, "repeat");
}

// Returns a function that draws the chosen moment over it.
function drawCurve(space) {
  const canvas = byId("curve"), width = canvas.clientWidth, height = canvas.clientHeight, top = 36;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext("2d", {willReadFrequently: true});
  pen.scale(devicePixelRatio, devicePixelRatio);
  const xOf = moment => (moment + 0.5) / (lastMoment + 1) * width;
  const yOf = bytes => height - bytes / (space.most || 1) * (height - top);

  // A pixel's column shows its fullest moment, so that no spike is lost.
  const moments = Array.from({length: width}, (_, x) => {
    let best = Math.floor(x / width * (lastMoment + 1));
    for (let moment = best; moment < Math.floor((x + 1) / width * (lastMoment + 1)); moment++)
      if (space.bytes[ALLOCATED][moment] > space.bytes[ALLOCATED][best]) best = moment;
    return best;
  });
  for (const state of [REUSABLE, QUARANTINED, ALLOCATED]) {
    const edge = new Path2D();
    for (const [x, moment] of moments.entries())
      edge.lineTo(x, yOf(space.bytes.slice(0, state + 1).reduce((sum, bytes) => sum + bytes[moment], 0)));
    const area = new Path2D(edge);
    area.lineTo(width, height);
    area.lineTo(0, height);
    pen.fillStyle = texture(pen, state);
    pen.fill(area);
    pen.lineWidth = state === REUSABLE ? 3 : 1;
    pen.stroke(edge);
  }

  pen.font = "12px system-ui, sans-serif";
  const flag = (moment, text, y, colour) => {
    pen.fillStyle = colour;
    pen.fillRect(Math.min(xOf(moment), width - 2), y, 2, height);
    pen.textAlign = xOf(moment) > width / 2 ? "right" : "left";
    pen.fillText(text, xOf(moment) + (pen.textAlign === "left" ? 6 : -6), y + 11);
  };
  flag(space.peak, `peak: ${number(space.bytes[ALLOCATED][space.peak])} bytes`, 17, "#1b1f24");
  for (const [index, finding] of run.findings.entries())
    flag(finding.at, index ? "" : `! ${finding.kind}`, 0, "#b3261e");

  const picture = pen.getImageData(0, 0, canvas.width, canvas.height);
  return moment => {
    pen.putImageData(picture, 0, 0);
    pen.fillStyle = "#7a3ff2";
    pen.fillRect(Math.min(xOf(moment), width - 2) - 1, top - 4, 3, height);
  };
}

// ---- The map

function drawMap({size, cells}, hasBump, onPick) {
  const rows = [];
  for (let first = 0; first < cells.length; first += COLUMNS)
    rows.push(html("div", {class: "row"}, html("span", {}, hex(cells[first].address)),
      html("div", {}, ...cells.slice(first, first + COLUMNS).map(cell =>
        html("span", {class: `cell ${STATES[cell.state]}${cell.isPicked ? " picked" : ""}`, onclick: () => onPick(cell)},
          cell.hasStart ? "[" : LETTERS[cell.state])))));
  if (hasBump) rows.at(-1)?.lastChild.append(html("b", {title: "the bump pointer"}, "|"));
  byId("map").replaceChildren(...rows.length ? rows : ["Nothing has been allocated yet."]);
  byId("scale").textContent = `${size} bytes a cell${size <= 8 ? ", [ starts a block" : ""}`;
}

// ---- Arrows. A box stands one column to the right of the first that points to it.

function arrange(view, picked) {
  const targets = new Map(), pointedTo = new Set(view.arrows.map(arrow => arrow[1]));
  for (const [from, to] of view.arrows) (targets.get(from) ?? targets.set(from, []).get(from)).push(to);
  const places = new Map(), heights = [];
  const spread = (roots, column, most) => {
    const queue = roots.map(root => [root, column, 0]);
    for (const [node, x, least] of queue) {
      if (places.has(node) || places.size >= most) continue;
      const y = Math.max(heights[x] ?? 0, least);
      places.set(node, {x, y});
      heights[x] = y + 1;
      for (const target of targets.get(node) ?? []) queue.push([target, x + 1, y]);
    }
  };
  const holders = [...targets.keys()];
  spread(holders.filter(node => typeof node === "string"), 0, view.lost.length ? MOST_BOXES / 2 : MOST_BOXES);
  spread(view.arrows.filter(arrow => arrow[1] === picked).map(arrow => arrow[0]), 1, places.size + 5);
  for (const group of [view.lost, holders])
    for (const root of [...group.filter(node => !pointedTo.has(node)), ...group])
      if (places.size < MOST_BOXES) spread([root], 1, MOST_BOXES);
  return {places, heights, total: new Set([...holders, ...pointedTo, ...view.lost]).size};
}

function drawArrows(view, picked, onPick) {
  const picture = byId("arrows"), note = byId("arrows-note");
  const {places, heights, total} = arrange(view ?? {arrows: [], lost: []}, picked), lost = new Set(view?.lost);
  const across = 190, down = 52, width = 150, height = 38, left = heights[0] ? 2 : 2 - across;
  const corner = node => [places.get(node).x * across + left, places.get(node).y * down + 12];
  picture.setAttribute("width", Math.max(heights.length * across + left, 0));
  picture.setAttribute("height", Math.max(0, ...heights.filter(Boolean)) * down + 12);
  picture.replaceChildren(svg("marker", {id: "head", markerWidth: 8, markerHeight: 8, refX: 8, refY: 4, orient: "auto"},
    svg("path", {d: "M0 0 8 4 0 8z"})));
  note.textContent = !view ? "Pointers are known at each finding, and at the end." :
    !total ? "No global or block points to a block." :
    `Globals and blocks${lost.size ? `; ${counted(lost.size, "block")} lost` : ""}. Locals are not shown.` +
    (total > places.size || view.isCut ? ` Only ${places.size} of ${view.isCut ? "more than " : ""}${number(total)} are drawn.` : "");

  for (const [from, to] of view?.arrows.filter(arrow => arrow.every(node => places.has(node))) ?? []) {
    const [x, y] = corner(from), [toX, toY] = corner(to), middle = height / 2;
    picture.append(svg("path", {class: "arrow", d: toX > x ?
      `M${x + width} ${y + middle}C${x + width + 25} ${y + middle} ${toX - 25} ${toY + middle} ${toX} ${toY + middle}` :
      `M${x + 30} ${y}C${x + 30} ${y - 15} ${toX + width - 30} ${toY - 15} ${toX + width - 30} ${toY}`}));
  }
  for (const node of places.keys()) {
    const isGlobal = typeof node === "string";
    const kind = isGlobal ? "global" : lost.has(node) ? "lost" : stateOf(node, view.at) === ALLOCATED ? "" : "freed";
    const lines = isGlobal ? [node, "global"] : [hex(blocks.start[node]), `${counted(blocks.size[node], "byte")} ${kind.toUpperCase()}`];
    const actions = isGlobal ? {} : {tabindex: 0, role: "button", "data-block": node, onclick: () => onPick(node),
      onkeydown: event => event.key === "Enter" && onPick(node)};
    picture.append(svg("g", {class: `${kind}${node === picked ? " picked" : ""}`, transform: `translate(${corner(node)})`, ...actions},
      svg("title", {}, lines[0]), svg("rect", {width, height, rx: isGlobal ? 0 : 6}),
      ...lines.map((line, index) => svg("text", {x: 6, y: 15 + 15 * index}, line.slice(0, 19)))));
  }
}
