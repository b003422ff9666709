/** One meeting's report. */

import { best, sum } from "../meeting/lists.js";
import { absentSeconds, countedPeople } from "../meeting/presence.js";
import { LOOK, ROLES } from "../meeting/roles.js";
import { roleSeconds, shareOfTalk, talkSoFar } from "../meeting/totals.js";
import { balance } from "../parts/balance.js";
import { html } from "../parts/dom.js";
import { about, caveats, roleGuide } from "../parts/guide.js";
import { followMap } from "../parts/map.js";
import { absenceNote, nameOf, panel, roleName, shareBar, table } from "../parts/marks.js";
import {
  clock,
  counted,
  duration,
  isolated,
  listed,
  namesOf,
  percent,
  unbroken,
} from "../parts/words.js";
import { timeline } from "../timeline/timeline.js";
import { Listening } from "./listening.js";
import { momentList } from "./moments.js";
import { packedMeetings } from "./packed.js";
import { dateOf, headcount, masthead, originChip, roleBar } from "./pieces.js";
import { keyMoments } from "./standouts.js";
import { voices } from "./voices.js";

/** @import { Person } from "../meeting/person.js" */

const [{ meeting, header, cutShort }] = await packedMeetings();
const { people, members, now, whole } = meeting;
const heard = countedPeople(meeting);
const roles = meeting.model !== null;
const oneMicrophone = members.some((person) => person.shared);
const absences = members.some((person) => absentSeconds(person, whole) >= 1);
const lanes = timeline(goTo);
const charts = [balance(), followMap()];
const listening = new Listening(goTo, (t) => {
  goTo(t);
  lanes.element.scrollIntoView({ block: "nearest" });
});

/** @param {number | null} t */
function sceneAt(t) {
  return { meeting, t: t ?? now, following: t === null, roles };
}

/** @param {number | null} t */
function goTo(t) {
  lanes.update(sceneAt(t));
}

function summary() {
  const figures = [
    duration(now),
    `${headcount(meeting)} people${heard.length < members.length ? " heard" : ""}`,
    counted(
      sum(people, (person) => person.turns.length),
      "turn",
    ),
    `${counted(meeting.handovers.length, "change")} of speaker`,
  ].map((figure) => html("li", {}, figure));
  const notes = [
    ...caveats(meeting),
    cutShort &&
      `The record breaks off at ${clock(now)}: the meeting was not ended, or is still going on.`,
    Boolean(header.missing) &&
      `The record lacks ${header.missing} of its lines, so some figures are too low.`,
    ...members.map(noiseNote),
    people.length > members.length &&
      "Other voices is speech that came from nobody's own microphone, such as a loudspeaker's. It counts in the shares of talk, and has no role.",
    absences &&
      "Someone was not heard, not here or left out for some of the meeting. That time is hatched, and counts as neither talk nor silence.",
  ];
  return html(
    "section",
    { class: "summary", "aria-label": "Summary" },
    html("p", { class: "lede" }, lede()),
    html("ul", { class: "figures" }, ...figures),
    ...notes.map((note) => note && html("p", { class: "note" }, note)),
  );
}

/** @param {Person} person */
function noiseNote(person) {
  const { noisy } = roleSeconds(person, whole);
  return (
    noisy >= 1 &&
    `The microphone of ${isolated(person.name)} was too noisy to judge for ${unbroken(duration(noisy))}.`
  );
}

function lede() {
  const share = (/** @type {Person} */ person) => percent(shareOfTalk(meeting, person));
  if (!heard.some((person) => person.turns.length)) return "Nobody was heard to speak.";
  const most = best(heard, (person) => person.spokenBy(now));
  const level = heard.filter((person) => share(person) === share(most));
  const sentences = [
    level.length > 1 && level.length === heard.length
      ? "The talk was evenly shared."
      : `${listed(namesOf(level))} spoke most, with ${share(most)} of the talk${level.length > 1 ? " each" : ""}.`,
  ];
  for (const role of /** @type {const} */ (["gatekeeper", "protagonist"])) {
    const seconds = (/** @type {Person} */ person) => Math.round(roleSeconds(person, whole)[role]);
    const longest = Math.max(...members.map(seconds));
    const tied = members.filter((person) => seconds(person) === longest);
    const time = unbroken(duration(longest));
    const who = `${listed(namesOf(tied))} ${tied.length > 1 ? "were each" : "was"}`;
    if (longest) sentences.push(`${who} ${LOOK[role].word} for longest (${time}).`);
  }
  return sentences.join(" ");
}

function timeInRoles() {
  const columns = ["Person", "Share of the meeting", ...ROLES.map((role) => roleName(role))];
  const rows = members.map((person) => {
    const seconds = roleSeconds(person, whole);
    return [
      nameOf(person),
      roleBar(seconds),
      ...ROLES.map((role) => (seconds[role] >= 0.5 ? duration(seconds[role]) : "–")),
    ];
  });
  return panel(
    "role-times",
    "Time in each role",
    null,
    table("Time in each role, by person", columns, rows),
  );
}

function talk() {
  const columns = [
    "Person",
    "Share of talk",
    "Talk time",
    "Turns",
    "Longest monologue",
    "Overlaps started",
  ];
  const rows = people.map((person) => {
    const { uncounted, share, even, longestMonologue, overlaps } = talkSoFar(meeting, person, now);
    const counts = [
      duration(person.spokenBy(now)),
      person.turns.length.toLocaleString("en"),
      longestMonologue ? duration(longestMonologue) : "–",
      String(overlaps),
    ];
    return [
      nameOf(person),
      uncounted ? absenceNote(uncounted) : shareBar(share, even),
      ...counts.map((count) => (uncounted ? "–" : count)),
      ...(absences ? [person.isOther ? "–" : duration(absentSeconds(person, whole))] : []),
    ];
  });
  const figures = table(
    "Talk, by person",
    absences ? [...columns, "Not heard or away"] : columns,
    rows,
  );
  const note = `The tick marks an even share${absences ? " of the time that each was heard" : ""}.`;
  return panel("talk", "Talk", note, figures);
}

document.body.append(
  masthead(
    "Meeting report",
    meeting.title,
    originChip(meeting),
    dateOf(meeting.started, meeting.dated),
  ),
  html(
    "main",
    {},
    summary(),
    oneMicrophone && voices(meeting, listening),
    lanes.element,
    momentList(meeting, keyMoments(meeting), listening, !oneMicrophone),
    roles && timeInRoles(),
    talk(),
    ...charts.map((chart) => chart.element),
    roles && roleGuide(),
    about([meeting]),
  ),
);
for (const chart of [lanes, ...charts]) chart.update(sceneAt(null));
listening.find(header.meeting, Boolean(header.audible));
