// Which names to write on the map, and where: topics from afar, then stories, then headlines.
// No name covers another, or a point that a selection has lit. The user's own names go first.

export const FONTS = { topic: "600 13px", story: "600 12px", headline: "400 12px" };
const LINE = 17; // pixels
const STORIES_FROM = 1.9; // times the whole map
const NARROW = 0.15; // A selection of less than this share of the articles is named by its stories.
const HEADLINES_BELOW = 250; // articles in view
const MOST_TRIED = 150;
const PIXELS_EACH = { topic: 8500, story: 16000, headline: 16000 }; // of the map, for a name
const GRAIN = 4; // pixels, of the grid that records what is taken
const HEART = 40; // pixels, of the cells in which a group's densest place is sought

// A name tries its own place, then ever wider rings around it. The leading few may go furthest.
const LEADING = 6, NEAR_PLACES = 41;
const RINGS = [[0, 0], ...[16, 32, 52, 76, 104, 132, 160, 190].flatMap((radius) =>
  [6, 2, 5, 7, 1, 3, 0, 4].map((eighth) => [
    1.7 * radius * Math.cos((eighth * Math.PI) / 4),
    radius * Math.sin((eighth * Math.PI) / 4),
  ]),
)];

class Room {
  constructor({ width, height }) {
    Object.assign(this, { width, height, columns: Math.ceil(width / GRAIN) + 1 });
    this.taken = new Uint8Array(this.columns * (Math.ceil(height / GRAIN) + 1));
  }

  // Calls `visit` with each line of the grid that a box touches, until it returns true.
  #lines([left, top, width, height], visit) {
    const first = Math.max(0, Math.floor(left / GRAIN));
    const last = Math.min(this.columns, Math.ceil((left + width) / GRAIN));
    for (let line = Math.max(0, Math.floor(top / GRAIN)); line * GRAIN < top + height; line++) {
      if (visit(line * this.columns + first, line * this.columns + last)) return true;
    }
    return false;
  }

  take(box) {
    this.#lines(box, (from, to) => void this.taken.fill(1, from, to));
  }

  isFree(box) {
    const [left, top, width, height] = box;
    const within = left >= 0 && top >= 0 && left + width <= this.width && top + height <= this.height;
    return within && !this.#lines(box, (from, to) => this.taken.subarray(from, to).includes(1));
  }
}

// Each topic or story that has lit points in view, at its densest place, the largest first.
function groups(kind, numbers, names, { lit, lefts, tops }) {
  const found = new Map();
  for (const row of lit) {
    if (!(numbers[row] in names)) continue;
    if (!found.has(numbers[row])) found.set(numbers[row], { size: 0, cells: new Map() });
    const group = found.get(numbers[row]);
    const key = ((tops[row] / HEART) | 0) * 1000 + ((lefts[row] / HEART) | 0);
    if (!group.cells.has(key)) group.cells.set(key, { count: 0, left: 0, top: 0 });
    const cell = group.cells.get(key);
    cell.count++;
    cell.left += lefts[row];
    cell.top += tops[row];
    group.size++;
    if (cell.count > (group.heart?.count ?? 0)) group.heart = cell;
  }
  return [...found]
    .map(([number, { size, heart }]) => {
      const at = [heart.left / heart.count, heart.top / heart.count];
      return { kind, ...names[number], size, at };
    })
    .sort((a, b) => b.size - a.size);
}

function headlines(texts, { lit, lefts, tops }) {
  // A fixed order that is not the articles' own, so that a headline stays while the map moves.
  const rank = (row) => Math.imul(row + 1, 2654435761) >>> 0;
  return lit
    .toSorted((a, b) => rank(a) - rank(b))
    .map((row) => ({ kind: "headline", text: texts[row], at: [lefts[row], tops[row]] }));
}

function wanted(parts, view, litShare) {
  const topics = groups("topic", parts.topics, parts.names.topics, view);
  const stories = groups("story", parts.stories, parts.names.stories, view);
  const near = view.camera.zoom >= STORIES_FROM || litShare < NARROW;
  const close = near && parts.headlines && view.lit.length < HEADLINES_BELOW;
  const worthNaming = stories.filter((story) => story.size > 1);
  let usual = topics;
  if (close) usual = [...worthNaming.slice(0, 4), ...headlines(parts.headlines, view)];
  else if (near) usual = worthNaming.length > 3 ? worthNaming : [...worthNaming, ...topics];
  const own = [...topics, ...stories].filter((name) => name.own);
  return [...own, ...usual.filter((name) => !name.own).slice(0, MOST_TRIED)];
}

// A name that is a list loses its last phrases whole, before any letters.
function shortened({ text, kind, own }, most, measure) {
  const isList = kind !== "headline" && !own;
  while (isList && measure(text) > most && text.includes(", ")) {
    text = text.slice(0, text.lastIndexOf(", "));
  }
  if (measure(text) <= most) return text;
  let letters = [...text];
  letters = letters.slice(0, Math.ceil((letters.length * most) / measure(text)));
  while (letters.length > 1 && measure(`${letters.join("")}…`) > most) letters.pop();
  return `${letters.join("").trimEnd()}…`;
}

function boxesFor({ kind, at: [left, top] }, width, { width: room }) {
  if (kind === "headline") {
    const sides = [[9, -LINE / 2], [-9 - width, -LINE / 2], [-width / 2, -9 - LINE], [-width / 2, 9]];
    return sides.map(([right, down]) => [left + right, top + down, width, LINE]);
  }
  return RINGS.map(([right, down]) => {
    const start = Math.max(0, Math.min(left + right - width / 2, room - width));
    return [start, top + down - LINE / 2, width, LINE];
  });
}

// Returns each name that fits, with its `text`, its `box` and the pixel that it is `at`.
// `keepClear` holds boxes, and `measure(kind, text)` gives a width.
export function placeNames(parts, view, litShare, keepClear, measure) {
  const { camera, lefts, tops } = view;
  const room = new Room(camera);
  const names = wanted(parts, view, litShare);
  keepClear.forEach((box) => room.take(box));
  if (litShare < 1 || names.some((name) => name.kind === "headline")) {
    for (const row of view.lit) room.take([lefts[row] - 3, tops[row] - 3, 6, 6]);
  }
  const [placed, written] = [[], new Set()];
  let pixels = camera.width * camera.height;
  for (const [rank, name] of names.entries()) {
    if (pixels < 0 && !name.own) continue;
    const most = Math.min(name.kind === "headline" ? 250 : 200, 0.45 * camera.width);
    const text = shortened(name, most, (own) => measure(name.kind, own));
    if (written.has(text)) continue;
    const boxes = boxesFor(name, measure(name.kind, text) + 8, camera);
    const box = boxes.slice(0, rank < LEADING ? undefined : NEAR_PLACES).find((own) => room.isFree(own));
    if (!box) continue;
    room.take([box[0] - 2, box[1], box[2] + 4, box[3]]);
    placed.push({ ...name, text, box });
    written.add(text);
    pixels -= PIXELS_EACH[name.kind];
  }
  return placed;
}
