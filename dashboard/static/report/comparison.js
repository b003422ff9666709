/** How a group changes over its meetings. People are matched by name. */

import { sum } from "../meeting/lists.js";
import { folded } from "../meeting/names.js";
import { heardSeconds, presence } from "../meeting/presence.js";
import { ROLES } from "../meeting/roles.js";
import { lengthOf } from "../meeting/stretches.js";
import { roleSeconds, shareOfTalk } from "../meeting/totals.js";
import { html, svg } from "../parts/dom.js";
import { about, roleGuide } from "../parts/guide.js";
import { modeChip, nameOf, panel, roleName, shareBar, swatch, table } from "../parts/marks.js";
import { counted, dated, duration, percent } from "../parts/words.js";
import { packedMeetings } from "./packed.js";
import { headcount, masthead, roleBar } from "./pieces.js";

/** @import { Meeting } from "../meeting/meeting.js" */
/** @import { Person } from "../meeting/person.js" */

/** @typedef {{name: string, seats: (Person | undefined)[]}} Member Their seat in each meeting. */

const meetings = (await packedMeetings()).map(({ meeting }) => meeting);
const roles = meetings.some((meeting) => meeting.model);
const everyone = meetings.flatMap((meeting) => meeting.people);
const absences = everyone.some((person) => person.absences.length);

/** Which of two namesakes is the one of another meeting is unknown, so their ids must match too. */
function matchByName() {
  /** @type {Map<string, Member>} */
  const members = new Map();
  meetings.forEach((meeting, i) => {
    for (const person of meeting.people) {
      const key = [folded(person.givenName), hasNamesake(person) && person.id].join("\n");
      const member = members.get(key) ?? {
        name: person.name,
        seats: meetings.map(() => undefined),
      };
      member.seats[i] = person;
      members.set(key, member);
    }
  });
  return [...members.values()];
}

/** @param {Person} person */
function hasNamesake({ name, givenName }) {
  return name !== givenName;
}

/**
 * Someone's share of the talk while they were heard, in each meeting; null if they missed most of it.
 * @param {Member} member
 */
function sharesOf({ seats }) {
  return seats.map((person, i) => {
    if (!person) return null;
    const meeting = meetings[i];
    const heard = presence(person, meeting.whole);
    const mostly = sum(heard, lengthOf) > heardSeconds(meeting) / 2;
    return mostly ? shareOfTalk(meeting, person, heard) : null;
  });
}

/** @param {number} i */
function numbered(i) {
  return html("span", { class: "number" }, String(i + 1));
}

function group() {
  const columns = [
    "Meeting",
    "Length",
    "People",
    "Largest share of talk",
    "Changes of speaker a minute",
    "Overlaps a minute",
  ];
  const rows = meetings.map((meeting, i) => {
    const { people, now, title, handovers } = meeting;
    const minutes = heardSeconds(meeting) / 60;
    const rate = (/** @type {number} */ count) => (minutes ? (count / minutes).toFixed(1) : "–");
    const label = html(
      "div",
      {},
      html("p", {}, nameOf({ name: title }), meeting.mode === "simulated" && modeChip(meeting)),
      html("p", { class: "note" }, dated(meeting)),
    );
    return [
      html("div", { class: "meeting-title" }, numbered(i), label),
      duration(now),
      headcount(meeting),
      shareBar(Math.max(...people.map((person) => shareOfTalk(meeting, person)))),
      rate(handovers.length),
      rate(sum(people, (person) => person.overlaps)),
    ];
  });
  const note = absences && "Rates count only the time in which anyone was heard.";
  return panel("group", "The group", note, table("The meetings", columns, rows));
}

/**
 * A line through someone's shares, on a scale that everyone has in common.
 * @param {(number | null)[]} shares
 * @param {number} top
 */
function trend(shares, top) {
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

/**
 * @param {Member} member
 * @param {number} top
 */
function history(member, top) {
  const shares = sharesOf(member);
  const known = shares.filter((share) => share !== null);
  const change =
    known.length > 1
      ? `Share of talk from ${percent(known[0])} to ${percent(known[known.length - 1])}`
      : "Too little to compare";
  const bars = member.seats.map((person, i) => {
    const shared = meetings[i].people.some(
      (other) => hasNamesake(other) && folded(other.givenName) === folded(member.name),
    );
    const away = shared ? "Several people had this name" : "Not in this meeting";
    const missing = person ? "Roles were off" : away;
    const bar =
      person && meetings[i].model
        ? roleBar(roleSeconds(person, meetings[i].whole))
        : html("span", { class: "note" }, missing);
    return html("li", {}, numbered(i), bar);
  });
  const head = html(
    "div",
    { class: "panel-head" },
    html("h3", {}, nameOf(member)),
    html("p", { class: "note" }, change),
  );
  return html(
    "li",
    { class: "panel member" },
    head,
    trend(shares, top),
    roles && html("p", { class: "note" }, "Time in each role"),
    roles && html("ol", {}, ...bars),
  );
}

const members = matchByName();
const top = Math.max(0.01, ...members.flatMap(sharesOf).map(Number));
const strangers = members.every(({ seats }) => seats.filter(Boolean).length === 1);
const matching = strangers
  ? "No name is in two of these meetings. To follow people, give them the same names in each, with --names."
  : "People are matched by name: check that a name means the same person in every meeting.";
const namesakes =
  everyone.some(hasNamesake) && " Namesakes in one meeting are matched by their ids too.";
const partly =
  "A share is of the talk while that person was heard. There is none for a meeting that they mostly missed.";
const legend = html(
  "ul",
  { class: "legend" },
  ...ROLES.map((role) => html("li", {}, roleName(role))),
  absences && html("li", {}, swatch("hatched", "Not heard, or left out")),
);

document.body.append(
  masthead("Comparison", `${counted(meetings.length, "meeting")} compared`, matching, namesakes),
  html(
    "main",
    {},
    group(),
    html(
      "section",
      { class: "members", "aria-label": "Each person" },
      html(
        "div",
        { class: "panel-head" },
        html("h2", {}, "Each person, meeting by meeting"),
        roles && legend,
        absences && html("p", { class: "note" }, partly),
      ),
      html("ul", {}, ...members.map((member) => history(member, top))),
    ),
    roles && roleGuide(),
    about(meetings),
  ),
);
