/** One person's own report, over one meeting or many. It holds nobody else's turns or roles. */

import { sum } from "../meeting/lists.js";
import { absentSeconds, uncounted } from "../meeting/presence.js";
import { lengthOf } from "../meeting/stretches.js";
import { roleSeconds } from "../meeting/totals.js";
import { html } from "../parts/dom.js";
import { about, caveats, roleGuide } from "../parts/guide.js";
import { absenceNote, panel, roleName, shareBar, table } from "../parts/marks.js";
import { clock, counted, duration, isolated, percent } from "../parts/words.js";
import { packedMeetings } from "./packed.js";
import { masthead, meetingTitle, numbered, roleBar, roleLegend } from "./pieces.js";
import { keyMoments, monologues } from "./standouts.js";
import { trend } from "./trend.js";

/** @import { Group } from "./packed.js" */
/** @import { Moment } from "./standouts.js" */

const LISTED = 5; // monologues

const visits = (await packedMeetings()).map(({ meeting, header }) => {
  const [person] = meeting.people;
  const group = /** @type {Group} */ (header.group);
  meeting.now = Math.max(meeting.now, group.length);
  return { meeting, person, group, unheard: uncounted(person, meeting.now) };
});
/** @typedef {(typeof visits)[number]} Visit */

const meetings = visits.map(({ meeting }) => meeting);
const several = visits.length > 1;
const { name } = visits[visits.length - 1].person;

function summary() {
  const heard = visits.filter(({ unheard }) => !unheard);
  const own = sum(heard, ({ person }) => person.spokenBy(Infinity));
  const all = sum(heard, ({ group }) => group.talk);
  const share = sum(heard, ({ group }) => group.share * group.talk) / (all || 1);
  const lede = heard.length
    ? `${isolated(name)} spoke for ${duration(own)}: ${percent(share)} of the group's ${duration(all)} of talk.`
    : `${isolated(name)} was not heard.`;
  const notes = new Set([
    "This describes, and gives no score: no share or role is better than another.",
    ...meetings.flatMap(caveats),
  ]);
  return html(
    "section",
    { class: "summary", "aria-label": "Summary" },
    html("p", { class: "lede" }, lede),
    ...[...notes].map((note) => note && html("p", { class: "note" }, note)),
  );
}

function talk() {
  const columns = [
    "Meeting",
    "Share of talk",
    "Talk time",
    "Turns",
    "Heard for",
    "The group's talk",
    "People",
  ];
  const rows = visits.map(({ meeting, person, group, unheard }, i) => [
    meetingTitle(meeting, several && numbered(i)),
    unheard ? absenceNote(unheard) : shareBar(group.share),
    unheard ? "–" : duration(person.spokenBy(Infinity)),
    unheard ? "–" : person.turns.length.toLocaleString("en"),
    duration(meeting.now - absentSeconds(person, meeting.whole)),
    duration(group.talk),
    String(group.people),
  ]);
  const shares = visits.map(({ group, unheard }) => (unheard ? null : group.share));
  const line = several && trend(shares, Math.max(0.01, ...shares.map(Number)));
  const note = "A share is of the whole meeting's talk.";
  return panel("group", "Talk", note, line, table("Talk, by meeting", columns, rows));
}

function roles() {
  const rows = visits.map(({ meeting, person, group }, i) => [
    meetingTitle(meeting, several && numbered(i)),
    meeting.model ? roleBar(roleSeconds(person, meeting.whole)) : "Roles were off",
    group.roles ? roleBar(group.roles) : "–",
  ]);
  const figures = table(
    "Time in each role, by meeting",
    ["Meeting", name, "The whole group"],
    rows,
  );
  const small = visits.some(({ meeting, group }) => meeting.model && !group.roles);
  const note = "A group of two has no bar, since it would show the other person's roles.";
  const foot = small && html("p", { class: "note" }, note);
  return panel("own-roles", "Time in each role", roleLegend(meetings), figures, foot);
}

/**
 * @param {Visit} visit
 * @param {number} i
 */
function standouts({ meeting, person }, i) {
  const longest = monologues(person)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, LISTED)
    .sort((a, b) => a.start - b.start);
  return html(
    "li",
    {},
    several && meetingTitle(meeting, numbered(i)),
    meeting.model && list("Out of Neutral", keyMoments(meeting)),
    list("Longest monologues", longest),
  );
}

/**
 * @param {string} title
 * @param {Moment[]} moments
 */
function list(title, moments) {
  const items = moments.map((moment) =>
    html(
      "li",
      {},
      html("b", {}, clock(moment.start)),
      moment.role && roleName(moment.role),
      html("span", { class: "note" }, `for ${duration(lengthOf(moment))}`),
    ),
  );
  const body = items.length ? html("ol", {}, ...items) : html("p", { class: "note" }, "None");
  return html("div", { class: "own-list" }, html("h3", {}, title), body);
}

const hasRoles = meetings.some(({ model }) => model);
document.body.append(
  masthead(
    "Own report",
    name,
    `${counted(visits.length, "meeting")}. It holds nothing about any other person.`,
  ),
  html(
    "main",
    {},
    summary(),
    talk(),
    hasRoles && roles(),
    panel("own-moments", "Moments", null, html("ul", {}, ...visits.map(standouts))),
    hasRoles && roleGuide(),
    about(meetings),
  ),
);
