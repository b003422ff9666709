/** The small things that every view is made of. */

import { ABSENCE_WORDS } from "../meeting/person.js";
import { LOOK, ROLES } from "../meeting/roles.js";
import { fill, html, svg } from "./dom.js";
import { MODE_WORDS, percent } from "./words.js";

/** @import { Meeting } from "../meeting/meeting.js" */
/** @import { Absence } from "../meeting/person.js" */
/** @import { Marked } from "../meeting/roles.js" */
/** @import { Child } from "./dom.js" */

/** Strokes in a square of 24. */
const ICONS = {
  play: "M8 5.5v13l10.5-6.5Z",
  pause: "M8.5 6v12M15.5 6v12",
  stop: "M7 7h10v10H7Z",
  people:
    "M4 19c0-3 2-5 5-5s5 2 5 5M6 8a3 3 0 1 0 6 0a3 3 0 1 0-6 0M16 5.2a3 3 0 0 1 0 5.6M17 14.3c2 .7 3 2.4 3 4.7",
  sound: "M4 10v4h3l5 4V6l-5 4ZM15.5 9.5a3.5 3.5 0 0 1 0 5M18 7a7 7 0 0 1 0 10",
  screen: "M3.5 5h17v11h-17ZM9 20h6M12 16v4",
  print: "M7 9V4h10v5M7 16H4V9h16v7h-3M7 13h10v7H7Z",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  close: "M7 7l10 10M17 7 7 17",
  clock: "M4 12a8 8 0 1 0 16 0a8 8 0 1 0-16 0M12 8v4l2.5 2",
  warning: "M4 12a8 8 0 1 0 16 0a8 8 0 1 0-16 0M12 8v4.5M12 15.8v.1",
  tick: "M5 12.5 10 17l9-10",
  microphone: "M9 7a3 3 0 0 1 6 0v4a3 3 0 0 1-6 0ZM6 11a6 6 0 0 0 12 0M12 17v3",
  unheard: "M9 7a3 3 0 0 1 6 0v4a3 3 0 0 1-6 0ZM6 11a6 6 0 0 0 12 0M12 17v3M4 4l16 16",
  noisy: "M3 12h1.5l2-5 2.5 10 2.5-12 2.5 14 2.5-11 1.5 4H21",
  absent: "M13 4H6v16h7M11 12h9M17 8.5l3.5 3.5-3.5 3.5",
  phone: "M8 3h8a1 1 0 0 1 1 1v16a1 1 0 0 1-1 1H8a1 1 0 0 1-1-1V4a1 1 0 0 1 1-1ZM11 18h2",
  excluded: "M4 12a8 8 0 1 0 16 0a8 8 0 1 0-16 0M8.5 12h7",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export function icon(name) {
  const path = svg("path", { d: ICONS[name] });
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, path);
}

/**
 * A role's shape: solid, or hollow when the estimate is unsure.
 * @param {Marked} role
 */
export function glyph(role, unsure = false) {
  const look = { class: "glyph", "data-role": role, "data-unsure": unsure };
  const path = svg("path", { d: LOOK[role].shape });
  return svg("svg", { ...look, viewBox: "-1 -1 26 26", "aria-hidden": "true" }, path);
}

/**
 * A role's shape and word.
 * @param {Marked} role
 */
export function roleName(role, unsure = false) {
  return html("span", { class: "role-name" }, glyph(role, unsure), LOOK[role].word);
}

/**
 * Someone's name, kept from turning the text around it when it is written right to left.
 * @param {{name: string}} person
 */
export function nameOf({ name }) {
  return html("bdi", { class: "name" }, name);
}

/**
 * A bar and its percentage.
 * @param {number} share
 * @param {number} [even] Where it has a tick.
 */
export function shareBar(share, even = 0) {
  const bar = html("span", { class: "bar", "--share": share, "--even": even });
  return html("span", { class: "share" }, bar, html("b", {}, percent(share)));
}

/**
 * What stands in the place of a figure that is not known.
 * @param {Absence} absence
 */
export function absenceNote(absence) {
  return html("span", { class: "absence" }, ABSENCE_WORDS[absence]);
}

/**
 * An entry in a legend.
 * @param {string} look The swatch's class.
 * @param {string} word
 */
export function swatch(look, word) {
  return html("span", { class: "key" }, html("span", { class: `swatch ${look}` }), word);
}

export function logo() {
  return html(
    "span",
    { class: "logo", "aria-hidden": "true" },
    ...ROLES.map((role) => glyph(role)),
  );
}

/** @param {Meeting} meeting */
export function modeChip({ mode }) {
  return html("span", { class: "chip", "data-mode": mode }, MODE_WORDS[mode]);
}

/**
 * A titled part of the page.
 * @param {string} name Its class.
 * @param {string} title
 * @param {Child} aside What stands beside the title.
 * @param {...Child} content
 */
export function panel(name, title, aside, ...content) {
  const note = typeof aside === "string" ? html("p", { class: "note" }, aside) : aside;
  const head = html("div", { class: "panel-head" }, html("h2", {}, title), note);
  return html("section", { class: `panel ${name}`, "aria-label": title }, head, ...content);
}

/**
 * A table whose rows each start with a heading. It scrolls sideways where it does not fit.
 * @param {string} label
 * @param {Child[]} columns
 * @param {Child[][]} rows
 */
export function table(label, columns, rows) {
  const head = html("tr", {}, ...columns.map((column) => html("th", { scope: "col" }, column)));
  const titles = [...head.children].map((column) => column.textContent);
  const body = rows.map(([first, ...rest]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, first),
      ...rest.map((cell, i) =>
        html("td", { "data-column": titles[i + 1], "data-blank": cell === "–" }, cell),
      ),
    ),
  );
  return html(
    "div",
    { class: "table", role: "group", "aria-label": label, tabindex: 0 },
    html("table", {}, html("thead", {}, head), html("tbody", {}, ...body)),
  );
}

/** @param {string} text */
export function empty(text) {
  return html("p", { class: "empty" }, text);
}

/**
 * A term and its value, in a description list.
 * @param {string} term
 * @param {...Child} value
 */
export function row(term, ...value) {
  return html("div", {}, html("dt", {}, term), html("dd", {}, ...value));
}

/**
 * Replace the whole page with a message.
 * @param {string} title
 * @param {string} text
 */
export function splash(title, text) {
  const main = html(
    "main",
    { class: "splash" },
    logo(),
    html("h1", {}, title),
    html("p", {}, text),
  );
  if (document.body.textContent !== main.textContent) fill(document.body, main);
}
