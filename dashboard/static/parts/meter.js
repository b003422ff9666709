/** The speaking light, with the microphone's level inside it. */

import { clamp } from "../meeting/lists.js";
import { html, set } from "./dom.js";

const QUIETEST_DB = -60;

export function meter() {
  const bars = [1, 2, 3, 4].map(() => html("i"));
  return html("span", { class: "meter", "aria-hidden": "true" }, ...bars);
}

/**
 * @param {HTMLElement} element
 * @param {number | null | undefined} level In dB below full scale, where it is known.
 * @param {boolean} speaking
 */
export function showLevel(element, level, speaking) {
  const loudness = level == null ? Number(speaking) * 0.7 : 1 - level / QUIETEST_DB;
  set(element, { "--level": clamp(loudness * 1.25, 0, 1).toFixed(2) });
}
