/** How a group changes over its meetings. streamer/outputs/people.py says who is who in each. */

import { sum } from "../meeting/lists.js";
import { folded } from "../meeting/names.js";
import { heardSeconds, presence } from "../meeting/presence.js";
import { lengthOf } from "../meeting/stretches.js";
import { roleSeconds, shareOfTalk } from "../meeting/totals.js";
import { html } from "../parts/dom.js";
import { about, roleGuide } from "../parts/guide.js";
import { nameOf, panel, shareBar, table } from "../parts/marks.js";
import { counted, duration, percent } from "../parts/words.js";
import { packedMeetings } from "./packed.js";
import {
  headcount,
  masthead,
  meetingTitle,
  numbered,
  roleBar,
  roleLegend,
  withCode,
} from "./pieces.js";
import { trend } from "./trend.js";

/** @import { Person } from "../meeting/person.js" */

/** @typedef {{name: string, seats: (Person | undefined)[]}} Member Their seat in each meeting. */

const packed = await packedMeetings();
const meetings = packed.map(({ meeting }) => meeting);
const roles = meetings.some((meeting) => meeting.model);
const everyone = meetings.flatMap((meeting) => meeting.members);
const absences = everyone.some((person) => person.absences.length);

function matchPeople() {
  /** @type {Map<string | undefined, Member>} */
  const members = new Map();
  packed.forEach(({ meeting, header }, i) => {
    for (const person of meeting.members) {
      const key = header.keys?.[person.id];
      const name = corpusName(person) || person.name;
      const member = members.get(key) ?? { name, seats: meetings.map(() => undefined) };
      member.seats[i] = person;
      members.set(key, member);
    }
  });
  return [...members.values()];
}

/**
 * Who the corpus says an unnamed person is. Its letters change hands between meetings.
 * @param {Person} person
 */
function corpusName({ id, givenName, identity }) {
  return givenName === id && identity;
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
    const { members: people, now, handovers } = meeting;
    const minutes = heardSeconds(meeting) / 60;
    const rate = (/** @type {number} */ count) => (minutes ? (count / minutes).toFixed(1) : "–");
    return [
      meetingTitle(meeting, numbered(i)),
      duration(now),
      headcount(meeting),
      shareBar(Math.max(0, ...people.map((person) => shareOfTalk(meeting, person)))),
      rate(handovers.length),
      rate(sum(people, (person) => person.overlaps)),
    ];
  });
  const note = absences && "Rates count only the time in which anyone was heard.";
  return panel("group", "The group", note, table("The meetings", columns, rows));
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

const members = matchPeople();
const top = Math.max(0.01, ...members.flatMap(sharesOf).map(Number));
const strangers = members.every(({ seats }) => seats.filter(Boolean).length === 1);
const byCorpus = everyone.some(corpusName);
const matching = strangers
  ? "No name is in two of these meetings. To follow people, give them the same names in each, with `srr rename`."
  : byCorpus
    ? "People in AMI meetings are matched by who the corpus says they are, and any others by name."
    : "People are matched by name: check that a name means the same person in every meeting.";
const namesakes =
  everyone.some(hasNamesake) && " Namesakes in one meeting are matched by their ids too.";
const partly =
  "A share is of the talk while that person was heard. There is none for a meeting that they mostly missed.";

document.body.append(
  masthead(
    "Comparison",
    `${counted(meetings.length, "meeting")} compared`,
    html("span", {}, ...withCode(matching), namesakes),
  ),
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
        roles && roleLegend(meetings),
        absences && html("p", { class: "note" }, partly),
      ),
      html("ul", {}, ...members.map((member) => history(member, top))),
    ),
    roles && roleGuide(),
    about(meetings),
  ),
);
