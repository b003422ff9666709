/** What a meeting's report and a comparison both show. */

import { sum } from "../meeting/lists.js";
import { ABSENCE_WORDS } from "../meeting/person.js";
import { countedPeople } from "../meeting/presence.js";
import { LOOK, ROLES } from "../meeting/roles.js";
import { html } from "../parts/dom.js";
import { glyph, icon, logo } from "../parts/marks.js";
import { percent } from "../parts/words.js";

/** @import { Meeting } from "../meeting/meeting.js" */
/** @import { RoleSeconds } from "../meeting/totals.js" */
/** @import { Child } from "../parts/dom.js" */

/**
 * @param {string} kind
 * @param {string} title
 * @param {...Child} byline
 */
export function masthead(kind, title, ...byline) {
  const print = html("button", { click: () => window.print() }, icon("print"), "Print");
  return html(
    "header",
    {},
    html("div", { class: "kicker" }, logo(), kind, print),
    html("h1", {}, title),
    html("p", { class: "byline" }, ...byline),
  );
}

/**
 * Whether a meeting was heard live, read from files, or simulated.
 * @param {Meeting} meeting
 */
export function originChip({ mode }) {
  const words = { live: "Live", replay: "Recorded", simulated: "Simulated" };
  return html("span", { class: "chip", "data-mode": mode }, words[mode]);
}

/**
 * A text, with what stands in backquotes set as code.
 * @param {string} text
 */
export function withCode(text) {
  return text.split("`").map((part, i) => (i % 2 ? html("code", {}, part) : part));
}

/**
 * How many people there were: "4", or "3 of 4" where one was never heard.
 * @param {Meeting} meeting
 */
export function headcount(meeting) {
  const [heard, all] = [countedPeople(meeting).length, meeting.people.length];
  return heard < all ? `${heard} of ${all}` : String(all);
}

/**
 * Someone's time, divided among the roles.
 * @param {RoleSeconds} seconds
 */
export function roleBar(seconds) {
  const parts = [
    ...ROLES.map((role) => ({ role, word: LOOK[role].word, time: seconds[role] })),
    { role: null, word: ABSENCE_WORDS.unheard, time: seconds.unheard },
    { role: null, word: ABSENCE_WORDS.excluded, time: seconds.excluded },
  ].filter(({ time }) => time >= 0.5);
  const total = sum(parts, ({ time }) => time);
  const titles = parts.map(({ word, time }) => `${word} ${percent(time / total)}`);
  const segments = parts.map(({ role, time }, i) =>
    html(
      "span",
      { class: !role && "hatched", "data-role": role, "--time": time, title: titles[i] },
      role && glyph(role),
      role && html("b", {}, percent(time / total)),
    ),
  );
  return html(
    "span",
    { class: "role-bar", role: "img", "aria-label": titles.join(", ") || "No estimates" },
    ...segments,
  );
}
