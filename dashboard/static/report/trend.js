/** A share of talk over several meetings, as a line. */

import { svg } from "../parts/dom.js";
import { percent } from "../parts/words.js";

/**
 * A line through someone's shares, on a scale that everyone has in common.
 * @param {(number | null)[]} shares
 * @param {number} top
 */
export function trend(shares, top) {
  const x = (/** @type {number} */ i) => `${((i + 0.5) / shares.length) * 100}%`;
  const y = (/** @type {number} */ share) => `${80 - (share / top) * 60}%`;
  const roomy = shares.length <= 10;
  const marks = shares.flatMap((share, i) => {
    const before = shares[i - 1] ?? null;
    const number =
      (roomy || i % 5 === 4) && svg("text", { class: "tick", x: x(i), y: "98%" }, String(i + 1));
    if (share === null) return [number];
    return [
      number,
      before !== null && svg("line", { x1: x(i - 1), y1: y(before), x2: x(i), y2: y(share) }),
      svg("circle", { cx: x(i), cy: y(share), r: 3.5 }),
      roomy && svg("text", { x: x(i), y: y(share), dy: -10 }, percent(share)),
    ];
  });
  const words = shares.map(
    (share, i) => `${share === null ? "none" : percent(share)} in meeting ${i + 1}`,
  );
  const floor = svg("line", { class: "floor", x1: 0, x2: "100%", y1: y(0), y2: y(0) });
  return svg(
    "svg",
    { class: "trend", role: "img", "aria-label": `Share of talk: ${words.join(", ")}` },
    floor,
    ...marks,
  );
}
