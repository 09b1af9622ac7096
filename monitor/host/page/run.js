// The run, and what its heap held at any moment. A moment counts the events that have happened.
const NEVER = 0xffffffff, FIRST_COMMAND = 0xe0000000;
const ALLOCATED = 0, QUARANTINED = 1, REUSABLE = 2, AFRESH = 3;
const STATES = ["allocated", "quarantined", "reusable"], LETTERS = "#~.";
const COLUMNS = 64, MOST_ROWS = 16; // as in the monitor's dump

const run = JSON.parse(document.getElementById("run").textContent);

async function unpack() {
  const text = atob(run.packed), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const words = new Uint32Array(await new Response(stream).arrayBuffer());
  let used = 0;
  const table = lengths => Object.fromEntries(
    Object.entries(lengths).map(([name, length]) => {
      used += length;
      return [name, words.subarray(used - length, used)];
    }));
  return [table(run.columns.events), table(run.columns.blocks)];
}

const [events, blocks] = await unpack();
const lastMoment = events.kind.length, blockCount = blocks.start.length;

const extentStart = block => blocks.start[block] - blocks.lead[block];
const extentEnd = block => blocks.start[block] + blocks.reach[block];
const stackOf = block => events.stack[blocks.allocated[block]];

function stateOf(block, moment) {
  return blocks.gone[block] < moment ? REUSABLE : blocks.freed[block] < moment ? QUARANTINED : ALLOCATED;
}

// One manager's memory. The first is malloc's, which has a bump pointer.
class Space {
  constructor(number) {
    this.number = number;
    this.bytes = [0, 1, 2].map(() => new Int32Array(lastMoment + 1));
    this.#count();
    this.stretches = number ? this.#findStretches() : null;
    this.atPeak = this.holders(this.present(this.peak), this.peak);
  }

  #count() {
    const [allocated, quarantined, reusable] = this.bytes;
    for (let block = 0; block < blockCount; block++) {
      if (blocks.space[block] !== this.number) continue;
      const size = blocks.lead[block] + blocks.reach[block];
      allocated[blocks.allocated[block] + 1] += size;
      if (blocks.freed[block] === NEVER) continue;
      allocated[blocks.freed[block] + 1] -= size;
      quarantined[blocks.freed[block] + 1] += size;
      if (blocks.gone[block] !== NEVER) quarantined[blocks.gone[block] + 1] -= size;
    }
    this.peak = this.most = 0;
    for (let moment = 1, next = 0, carved = 0; moment <= lastMoment; moment++) {
      allocated[moment] += allocated[moment - 1];
      quarantined[moment] += quarantined[moment - 1];
      const used = allocated[moment] + quarantined[moment];
      for (; !this.number && run.extents[next]?.[0] < moment; next++)
        carved = run.extents[next][2] - run.extents[next][1];
      carved = Math.max(carved, used);
      reusable[moment] = carved - used;
      this.most = Math.max(this.most, carved);
      if (allocated[moment] > allocated[this.peak]) this.peak = moment;
    }
  }

  // Other managers' memory lies in pieces, which the map puts end to end.
  #findStretches() {
    const ends = new Map(), stretches = [];
    for (let block = 0; block < blockCount; block++)
      if (blocks.space[block] === this.number)
        ends.set(extentStart(block), Math.max(extentEnd(block), ends.get(extentStart(block)) ?? 0));
    for (const start of Uint32Array.from(ends.keys()).sort()) {
      const last = stretches.at(-1);
      if (last && start <= last.end + 64) last.end = Math.max(last.end, ends.get(start));
      else stretches.push({start, end: ends.get(start), offset: last ? last.offset + last.end - last.start : 0});
    }
    return stretches;
  }

  stretchesAt(moment) {
    const [, start, end] = run.extents.findLast(extent => extent[0] < moment) ?? [0, 0, 0];
    return this.stretches ?? [{start, end, offset: 0}];
  }

  // The blocks in use or in quarantine.
  present(moment) {
    const found = [], {allocated, gone, space} = blocks;
    for (let block = 0; block < blockCount && allocated[block] < moment; block++)
      if (gone[block] >= moment && space[block] === this.number) found.push(block);
    return found;
  }

  // By stack, the bytes asked for and the number of blocks.
  holders(present, moment) {
    const held = new Map();
    for (const block of present) {
      if (stateOf(block, moment) !== ALLOCATED) continue;
      const sum = held.get(stackOf(block)) ?? {bytes: 0, count: 0};
      sum.bytes += blocks.size[block];
      sum.count++;
      held.set(stackOf(block), sum);
    }
    return held;
  }

  // As in the dump, a cell has the state of most of its bytes.
  cells(present, moment, picked) {
    const stretches = this.stretchesAt(moment), last = stretches.at(-1);
    const total = last ? last.offset + last.end - last.start : 0;
    let size = 4;
    while (total > size * COLUMNS * MOST_ROWS) size *= 2;
    const cells = Array.from({length: Math.ceil(total / size)}, (_, index) => {
      const stretch = stretches.findLast(each => each.offset <= index * size);
      return {address: stretch.start + index * size - stretch.offset, bytes: [0, 0, Math.min(size, total - index * size)]};
    });
    const eachCell = (block, visit) => {
      const stretch = stretches.findLast(each => each.start <= extentStart(block));
      if (!stretch) return;
      const first = stretch.offset + extentStart(block) - stretch.start;
      const end = Math.min(first + extentEnd(block) - extentStart(block), total);
      for (let index = Math.floor(first / size); index * size < end; index++)
        visit(cells[index], Math.min(end, (index + 1) * size) - Math.max(first, index * size), index * size <= first);
    };
    for (const block of present) {
      const state = stateOf(block, moment);
      eachCell(block, (cell, bytes, isFirst) => {
        cell.bytes[state] += bytes;
        cell.bytes[REUSABLE] -= bytes;
        cell.hasStart ||= isFirst && size <= 8;
        if (bytes > (cell.share ?? 0)) [cell.block, cell.share] = [block, bytes];
      });
    }
    if (blocks.space[picked] === this.number) eachCell(picked, cell => cell.isPicked = true);
    for (const cell of cells) cell.state = cell.bytes.indexOf(Math.max(...cell.bytes));
    return {size, cells};
  }

  // The last block that has been at an address.
  latestAt(address, moment) {
    for (let block = blockCount - 1; block >= 0; block--)
      if (blocks.allocated[block] < moment && blocks.space[block] === this.number &&
          extentStart(block) <= address && address < extentEnd(block)) return block;
    return null;
  }
}

// The first later block that has any of this one's bytes.
function heirOf(block) {
  for (let heir = block + 1; blocks.gone[block] !== NEVER && heir < blockCount; heir++)
    if (blocks.space[heir] === blocks.space[block] && blocks.allocated[heir] >= blocks.gone[block] &&
        extentStart(heir) < extentEnd(block) && extentStart(block) < extentEnd(heir)) return heir;
  return null;
}
