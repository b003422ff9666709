/** Stretches of time. Lists of them are in order, and their members do not overlap. */

import { countUpTo } from "./lists.js";

/** @typedef {{start: number, end: number}} Stretch */

/** @param {Stretch} stretch */
export function lengthOf({ start, end }) {
  return end - start;
}

/**
 * The last stretch to have started by a time.
 * @template {Stretch} T
 * @param {T[]} stretches
 * @param {number} t
 * @returns {T | undefined}
 */
export function startedBy(stretches, t) {
  const count = countUpTo(stretches, t, ({ start }) => start);
  return count ? stretches[count - 1] : undefined;
}

/**
 * The stretch that holds a time.
 * @template {Stretch} T
 * @param {T[]} stretches
 * @param {number} t
 */
export function stretchAt(stretches, t) {
  const latest = startedBy(stretches, t);
  return latest && t < latest.end ? latest : undefined;
}

/**
 * The stretches that reach into a range.
 * @template {Stretch} T
 * @param {T[]} stretches
 * @param {Stretch} range
 */
export function within(stretches, range) {
  const first = countUpTo(stretches, range.start, ({ end }) => end);
  const last = countUpTo(stretches, range.end, ({ start }) => start);
  return stretches.slice(first, last);
}

/**
 * The parts of the stretches that lie in a range.
 * @template {Stretch} T
 * @param {T[]} stretches
 * @param {Stretch} range
 * @returns {T[]}
 */
export function clipped(stretches, range) {
  return within(stretches, range).map((stretch) => ({
    ...stretch,
    start: Math.max(stretch.start, range.start),
    end: Math.min(stretch.end, range.end),
  }));
}

/**
 * What is left of each stretch once the gaps are cut out of it.
 * @template {Stretch} T
 * @param {T[]} stretches
 * @param {Stretch[]} gaps
 * @returns {T[]}
 */
export function without(stretches, gaps) {
  return stretches.flatMap((stretch) => {
    const cuts = within(gaps, stretch);
    const starts = [stretch.start, ...cuts.map(({ end }) => end)];
    const pieces = starts.map((start, i) => ({
      ...stretch,
      start,
      end: cuts[i]?.start ?? stretch.end,
    }));
    return pieces.filter(({ start, end }) => start < end);
  });
}
