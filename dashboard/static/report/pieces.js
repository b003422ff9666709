/** What a meeting's report and a comparison both show. */

import { sum } from "../meeting/lists.js";
import { ABSENCE_WORDS } from "../meeting/person.js";
import { countedPeople } from "../meeting/presence.js";
import { LOOK, ROLES } from "../meeting/roles.js";
import { html } from "../parts/dom.js";
import { glyph, icon, logo, nameOf, roleName, swatch } from "../parts/marks.js";
import { percent } from "../parts/words.js";

/** @import { Meeting } from "../meeting/meeting.js" */
/** @import { Absence } from "../meeting/person.js" */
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
 * When a meeting was held or, if that is unknown, analysed.
 * @param {Date} started
 * @param {boolean} dated Whether that is when it was held.
 */
export function dateOf(started, dated) {
  const date = started.toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });
  return dated ? date : `Analysed ${date}`;
}

/**
 * A meeting's title and date, as one of a list.
 * @param {Meeting} meeting
 * @param {Child} number
 */
export function meetingTitle(meeting, number) {
  const simulated = meeting.mode === "simulated" && originChip(meeting);
  const title = html("p", {}, nameOf({ name: meeting.title }), simulated);
  const date = html("p", { class: "note" }, dateOf(meeting.started, meeting.dated));
  return html("div", { class: "meeting-title" }, number, html("div", {}, title, date));
}

/** @param {number} i The meeting's place in a list, from 0. */
export function numbered(i) {
  return html("span", { class: "number" }, String(i + 1));
}

/**
 * The key to the role bars of these meetings.
 * @param {Meeting[]} meetings
 */
export function roleLegend(meetings) {
  const gaps = meetings.some(({ members }) => members.some(({ absences }) => absences.length));
  return html(
    "ul",
    { class: "legend" },
    ...ROLES.map((role) => html("li", {}, roleName(role))),
    gaps && html("li", {}, swatch("hatched", "Not heard, not here, or left out")),
  );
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
  const [heard, all] = [countedPeople(meeting).length, meeting.members.length];
  return heard < all ? `${heard} of ${all}` : String(all);
}

/**
 * Someone's time, divided among the roles.
 * @param {Partial<RoleSeconds>} seconds
 */
export function roleBar(seconds) {
  const absences = /** @type {Absence[]} */ (Object.keys(ABSENCE_WORDS));
  const parts = [
    ...ROLES.map((role) => ({ role, word: LOOK[role].word, time: seconds[role] ?? 0 })),
    ...absences.map((why) => ({ role: null, word: ABSENCE_WORDS[why], time: seconds[why] ?? 0 })),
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
