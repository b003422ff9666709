/** Joining estimates into runs that are wide enough to bear a shape. */

import { best } from "../meeting/lists.js";
import { lengthOf, within } from "../meeting/stretches.js";

/** @import { Span } from "../meeting/person.js" */
/** @import { Stretch } from "../meeting/stretches.js" */

/**
 * Runs of one role. With a `cell` of so many seconds, each cell first takes its commonest role.
 * @param {Span[]} spans
 * @param {Stretch} range
 * @param {number} cell 0 keeps every span as it is.
 */
export function runs(spans, range, cell) {
  const near = within(spans, { start: range.start - cell, end: range.end + cell });
  const known = near.filter((span) => span.role !== null);
  /** @type {Span[]} */
  const joined = [];
  for (const { start, end, role, unsure } of cell ? commonest(known, cell) : known) {
    const last = joined.at(-1);
    if (last?.role === role && last.unsure === unsure && start - last.end < 0.5) last.end = end;
    else joined.push({ start, end, role, unsure });
  }
  return joined;
}

/**
 * @param {Span[]} spans
 * @param {number} cell
 * @returns {Span[]}
 */
function commonest(spans, cell) {
  /** @type {Map<number, Span[]>} */
  const cells = new Map();
  for (const { start, end, role, unsure } of spans) {
    for (let i = Math.floor(start / cell); i * cell < end; i++) {
      const pieces = cells.get(i) ?? [];
      pieces.push({
        start: Math.max(start, i * cell),
        end: Math.min(end, (i + 1) * cell),
        role,
        unsure,
      });
      cells.set(i, pieces);
    }
  }
  return [...cells.values()].map((pieces) => {
    /** @type {Map<Span["role"], {seconds: number, doubt: number}>} */
    const votes = new Map();
    for (const piece of pieces) {
      const vote = votes.get(piece.role) ?? { seconds: 0, doubt: 0 };
      vote.seconds += lengthOf(piece);
      vote.doubt += piece.unsure ? lengthOf(piece) : 0;
      votes.set(piece.role, vote);
    }
    // A tie goes to the role that was estimated with less doubt.
    const [role, { seconds, doubt }] = best(
      [...votes],
      ([, vote]) => vote.seconds - vote.doubt / 1000,
    );
    return {
      start: pieces[0].start,
      end: pieces[pieces.length - 1].end,
      role,
      unsure: doubt * 2 > seconds,
    };
  });
}
