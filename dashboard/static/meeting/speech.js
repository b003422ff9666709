/** One person's turns, with running totals, so that any moment is quick to look up. */

import { clamp } from "./lists.js";
import { lengthOf, startedBy } from "./stretches.js";

/** @import { Stretch } from "./stretches.js" */

/**
 * @typedef {object} Spoken
 * @property {number} monologue Seconds for which they had held the floor by its end.
 * @property {boolean} overlap
 * @property {boolean} [ongoing] It is still going on; `end` is how far that is known.
 *
 * @typedef {{seconds: number, overlaps: number, longestMonologue: number}} Totals
 * @typedef {Stretch & Spoken & {before: Totals}} CountedTurn
 */

/**
 * The totals of the turns up to a time, with a turn that it falls in cut there.
 * @param {CountedTurn[]} turns
 * @param {number} t
 * @returns {Totals}
 */
export function totalsBy(turns, t) {
  const turn = startedBy(turns, t);
  if (!turn) return { seconds: 0, overlaps: 0, longestMonologue: 0 };
  const { before, start, end, overlap, monologue } = turn;
  const toCome = end - clamp(t, start, end);
  return {
    seconds: before.seconds + lengthOf(turn) - toCome,
    overlaps: before.overlaps + Number(overlap && t > start),
    longestMonologue: Math.max(before.longestMonologue, monologue - toCome),
  };
}

/**
 * Add a turn, in the place of any that was going on. One that overlaps the last is joined to it.
 * @param {CountedTurn[]} turns
 * @param {Stretch & Spoken} turn
 */
export function append(turns, { start, end, monologue, overlap, ongoing }) {
  if (turns.at(-1)?.ongoing) turns.pop();
  const last = turns.at(-1);
  if (!last || start >= last.end) {
    turns.push({ start, end, monologue, overlap, ongoing, before: totalsBy(turns, Infinity) });
  } else if (!ongoing && end > last.end) {
    Object.assign(last, { end, monologue: Math.max(monologue, last.monologue) });
  }
}

/**
 * Each run on the floor, from the turns that make it up.
 * @param {CountedTurn[]} turns
 */
export function monologuesOf(turns) {
  /** @type {Stretch[]} */
  const monologues = [];
  for (const { end, monologue } of turns.filter((turn) => turn.monologue)) {
    const last = monologues.at(-1);
    if (last && end - monologue < last.end) last.end = end;
    else monologues.push({ start: end - monologue, end });
  }
  return monologues;
}
