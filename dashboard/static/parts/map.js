/** Who speaks after whom: people round a table, and an arrow for the floor passing between two. */

import { best } from "../meeting/lists.js";
import { uncounted } from "../meeting/presence.js";
import { handoverCounts, handoversBy, shareOfTalk } from "../meeting/totals.js";
import { html, refresh, set, svg, write } from "./dom.js";
import { nameOf, panel, table } from "./marks.js";
import { counted, namesOf, percent } from "./words.js";

/** @import { Meeting, Scene } from "../meeting/meeting.js" */

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {Point & {radius: number}} Seat
 * @typedef {{from: number, to: number, count: number}} Link
 */

const WIDTH = 440;
const BOW = 0.13;
const CROWD = 6;
/**
 * The table's half-width and half-depth, the picture's height, and the first seat's angle in half
 * turns. Two sit face to face, four at the corners, and others from the head of the table.
 * @type {Record<number, [number, number, number, number]>}
 */
const SMALL_TABLES = {
  0: [0, 0, 80, 0],
  1: [0, 1, 120, 1.5],
  2: [112, 0, 170, 1],
  3: [120, 108, 305, 0.5],
  4: [140, 128, 270, 0.75],
};
const LARGE_TABLE = [124, 122, 320, 0.5];

export function followMap() {
  const picture = html("div", { class: "map-picture", "aria-hidden": "true" });
  const caption = html("p", { class: "caption" });
  const figures = html("div");
  const more = html("details", {}, html("summary", {}, "As a table"), figures);
  const note = "Arrows point to who spoke next.";
  return {
    element: panel(
      "map",
      "Who speaks after whom",
      note,
      picture,
      html("div", { class: "map-foot" }, caption, more),
    ),
    /** @param {Scene} scene */
    update({ meeting, t }) {
      const { people } = meeting;
      const absent = people.map((person) => Boolean(uncounted(person, t)));
      const names = namesOf(people);
      const shares = people.map((person) => shareOfTalk(meeting, person, [{ start: 0, end: t }]));
      const inputs = [handoversBy(meeting, t), ...names, ...absent];
      set(picture, { "data-crowd": people.length > CROWD });
      refresh(picture, [...inputs, ...shares.map(percent)], () => {
        const counts = handoverCounts(meeting, t);
        const links = counts.flatMap((row, from) => row.map((count, to) => ({ from, to, count })));
        const { from, to, count } = best([{ from: 0, to: 0, count: 0 }, ...links], (l) => l.count);
        const commonest = `Most often ${names[to]} after ${names[from]}: ${counted(count, "time")}.`;
        write(caption, count ? commonest : "The floor has not changed hands.");
        refresh(figures, inputs, () => [asTable(meeting, counts, absent)]);
        return draw(meeting, t, shares, links, count);
      });
    },
  };
}

/**
 * @param {Meeting} meeting
 * @param {number[][]} counts
 * @param {boolean[]} absent
 */
function asTable({ people }, counts, absent) {
  const rows = people.map((person, from) => [
    nameOf(person),
    ...counts[from].map((count, to) =>
      from === to || absent[from] || absent[to] ? "–" : String(count),
    ),
  ]);
  return table(
    "Times that each column spoke after each row",
    ["After", ...people.map(nameOf)],
    rows,
  );
}

/**
 * @param {Meeting} meeting
 * @param {number} t
 * @param {number[]} shares
 * @param {Link[]} links
 * @param {number} most
 */
function draw(meeting, t, shares, links, most) {
  const { people } = meeting;
  const crowded = people.length > CROWD;
  const [across, deep, height, first] = SMALL_TABLES[people.length] ?? LARGE_TABLE;
  const seats = shares.map((share, i) => {
    const angle = Math.PI * ((2 * i) / people.length - first);
    const radius = (crowded ? 4 : 7) + (crowded ? 17 : 21) * Math.sqrt(share);
    return { x: Math.cos(angle) * across, y: Math.sin(angle) * deep, radius };
  });
  const shown = links.filter((link) => link.count > 0).sort((a, b) => a.count - b.count);
  const arrows = shown.map(({ from, to, count }) =>
    arrow(seats[from], seats[to], count / most, crowded),
  );
  const counts = shown.map(({ from, to, count }) => {
    const { x, y } = beside(seats[from], seats[to], BOW + 0.02);
    return people.length === 2 && svg("text", { x, y }, String(count));
  });
  const pickOut = (/** @type {number | null} */ person) =>
    shown.forEach(({ from, to }, i) => {
      set(arrows[i], { "data-faded": person !== null && from !== person && to !== person });
    });
  const discs = seats.map(({ x, y, radius }, i) =>
    svg("circle", {
      cx: x,
      cy: y,
      r: radius,
      "data-absent": uncounted(people[i], t),
      pointerenter: () => pickOut(i),
      pointerleave: () => pickOut(null),
    }),
  );
  const viewBox = `${-WIDTH / 2} ${-height / 2} ${WIDTH} ${height}`;
  const labels = people.map(({ name, briefName }, i) =>
    set(nameOf({ name: crowded ? briefName : name }), labelPlace(seats[i], height, crowded)),
  );
  return [svg("svg", { viewBox }, ...arrows, ...counts, ...discs), ...labels];
}

/**
 * Where a name stands: just outside its seat, and in a crowd clear of the next seat too.
 * @param {Seat} seat
 * @param {number} height
 * @param {boolean} crowded
 */
function labelPlace(seat, height, crowded) {
  const level = Math.abs(seat.x) > 20;
  const gap = seat.radius + 6;
  const side = level ? Math.sign(seat.x) : 0;
  const far = Math.hypot(seat.x, seat.y);
  const x = seat.x + gap * (crowded ? seat.x / far : side);
  const rise = crowded || !level ? seat.y / (far || 1) : 0;
  const y = seat.y + gap * rise;
  return { "--x": 0.5 + x / WIDTH, "--y": 0.5 + y / height, "--side": side, "--rise": rise };
}

/**
 * A curved arrow that bows to its left, clear of the one coming back.
 * @param {Seat} from
 * @param {Seat} to
 * @param {number} weight Against the commonest link.
 * @param {boolean} crowded
 */
function arrow(from, to, weight, crowded) {
  const bend = beside(from, to, BOW);
  const width = 0.6 + weight * (crowded ? 3.4 : 5.4);
  const head = 4 + width * 1.3;
  const tail = towards(from, bend, from.radius + 5);
  const tip = towards(to, bend, to.radius + 4);
  const neck = towards(tip, bend, head);
  const across = { x: (tip.y - neck.y) * 0.55, y: (neck.x - tip.x) * 0.55 };
  return svg(
    "g",
    { class: "arrow", "--weight": crowded ? weight ** 1.5 : weight },
    svg("path", {
      d: `M${tail.x} ${tail.y}Q${bend.x} ${bend.y} ${neck.x} ${neck.y}`,
      "stroke-width": width,
    }),
    svg("polygon", {
      points: `${tip.x},${tip.y} ${neck.x + across.x},${neck.y + across.y} ${neck.x - across.x},${neck.y - across.y}`,
    }),
  );
}

/**
 * The point to the left of a line's middle, by so much of its length.
 * @param {Point} from
 * @param {Point} to
 * @param {number} part
 */
function beside(from, to, part) {
  return {
    x: (from.x + to.x) / 2 + (to.y - from.y) * part,
    y: (from.y + to.y) / 2 - (to.x - from.x) * part,
  };
}

/**
 * @param {Point} start
 * @param {Point} goal
 * @param {number} distance
 */
function towards(start, goal, distance) {
  const part = distance / Math.hypot(goal.x - start.x, goal.y - start.y);
  return { x: start.x + (goal.x - start.x) * part, y: start.y + (goal.y - start.y) * part };
}
