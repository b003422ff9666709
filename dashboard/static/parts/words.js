/** Times, shares and lists, as people read them. */

import { confidence, isUnsure } from "../meeting/roles.js";

/** @import { PersonRole } from "../meeting/events.js" */

export const MODE_WORDS = { live: "Live", replay: "Replay", simulated: "Simulated" };

/**
 * A time in the meeting: "4:05", "1:04:05".
 * @param {number} seconds
 */
export function clock(seconds) {
  const [h, m, s] = split(Math.floor(seconds));
  const two = (/** @type {number} */ n) => String(n).padStart(2, "0");
  return h ? `${h}:${two(m)}:${two(s)}` : `${m}:${two(s)}`;
}

/**
 * A length of time: "48 s", "3 min 20 s", "1 h 5 min".
 * @param {number} seconds
 */
export function duration(seconds) {
  const [h, m, s] = split(Math.round(seconds));
  if (h) return m ? `${h} h ${m} min` : `${h} h`;
  if (m) return s ? `${m} min ${s} s` : `${m} min`;
  return `${s} s`;
}

/**
 * A length of time that will not be seen ticking: whole minutes, once there is one.
 * @param {number} seconds
 */
export function roughly(seconds) {
  return duration(seconds < 60 ? seconds : seconds - (seconds % 60));
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(share * 100)}%`;
}

/**
 * How sure an estimate is: "Likely · 72%". None is ever called certain.
 * @param {PersonRole} estimate
 */
export function sureness(estimate) {
  const p = Math.min(confidence(estimate), 0.99);
  return `${isUnsure(estimate) ? "Unsure" : p < 0.8 ? "Likely" : "Very likely"} · ${percent(p)}`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string[]} items */
export function listed(items) {
  return new Intl.ListFormat("en-GB").format(items);
}

/**
 * A name for use inside a sentence. One that may run right to left is kept from reordering it.
 * @param {string} name
 */
export function isolated(name) {
  return /[\u0590-\u{10ffff}]/u.test(name) ? `\u2068${name}\u2069` : name;
}

/** @param {{name: string}[]} people */
export function namesOf(people) {
  return people.map((person) => isolated(person.name));
}

/**
 * Keep each length of time in a text on one line.
 * @param {string} text
 */
export function unbroken(text) {
  return text.replace(/(?<=\d) (?=(h|min|s)\b)|(?<=\d (h|min)) (?=\d)/g, "\u00a0");
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} seconds */
function split(seconds) {
  return [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
}
