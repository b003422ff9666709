/** One meeting's report. */

import { best, sum } from "../meeting/lists.js";
import { LOOK, ROLES } from "../meeting/roles.js";
import { absentSeconds, roleSeconds, shareOfTalk } from "../meeting/totals.js";
import { balance } from "../parts/balance.js";
import { html } from "../parts/dom.js";
import { about, caveats, roleGuide } from "../parts/guide.js";
import { followMap } from "../parts/map.js";
import { modeChip, nameOf, panel, roleName, shareBar, table } from "../parts/marks.js";
import { clock, counted, dated, duration, listed, namesOf, percent } from "../parts/words.js";
import { timeline } from "../timeline/timeline.js";
import { momentList } from "./moments.js";
import { packedMeetings } from "./packed.js";
import { masthead, roleBar } from "./pieces.js";

/** @import { Person } from "../meeting/person.js" */

const [{ meeting, audio, cutShort }] = await packedMeetings();
const { people, now } = meeting;
const roles = meeting.model !== null;
const absences = people.some((person) => absentSeconds(meeting, person) >= 1);
const lanes = timeline(goTo);
const charts = [balance(), followMap()];

/** @param {number | null} t */
function sceneAt(t) {
  return { meeting, t: t ?? now, following: t === null, roles, levels: new Map() };
}

/** @param {number | null} t */
function goTo(t) {
  lanes.update(sceneAt(t));
}

function summary() {
  const turns = sum(people, (person) => person.turns.length);
  const figures = [
    duration(now),
    `${people.length} people`,
    counted(turns, "turn"),
    `${counted(meeting.handovers.length, "change")} of speaker`,
  ].map((figure) => html("li", {}, figure));
  const notes = [
    ...caveats(meeting),
    cutShort &&
      `The record breaks off at ${clock(now)}: the meeting was not ended, or is still going on.`,
    absences &&
      "Some of the meeting was not heard, or someone was left out. That time is hatched, and counts as neither talk nor silence.",
  ];
  return html(
    "section",
    { class: "summary", "aria-label": "Summary" },
    html("p", { class: "lede" }, lede()),
    html("ul", { class: "figures" }, ...figures),
    ...notes.map((note) => note && html("p", { class: "note" }, note)),
  );
}

function lede() {
  const share = (/** @type {Person} */ person) => percent(shareOfTalk(meeting, person));
  const most = best(people, (person) => person.spokenBy(now));
  if (!most.turns.length) return "Nobody was heard to speak.";
  const level = people.filter((person) => share(person) === share(most));
  const sentences = [
    level.length === people.length
      ? "The talk was evenly shared."
      : `${listed(namesOf(level))} spoke most, with ${share(most)} of the talk${level.length > 1 ? " each" : ""}.`,
  ];
  for (const role of /** @type {const} */ (["gatekeeper", "protagonist"])) {
    const seconds = (/** @type {Person} */ person) => roleSeconds(person.estimates)[role];
    const longest = Math.max(...people.map(seconds));
    const tied = people.filter((person) => seconds(person) === longest);
    const time = duration(longest).replaceAll(" ", "\u00a0");
    const who = `${listed(namesOf(tied))} ${tied.length > 1 ? "were each" : "was"}`;
    if (longest) sentences.push(`${who} ${LOOK[role].word} for longest (${time}).`);
  }
  return sentences.join(" ");
}

function timeInRoles() {
  const columns = ["Person", "Share of the meeting", ...ROLES.map((role) => roleName(role))];
  const rows = people.map((person) => {
    const seconds = roleSeconds(person.estimates);
    return [
      nameOf(person),
      roleBar(seconds),
      ...ROLES.map((role) => (seconds[role] ? duration(seconds[role]) : "–")),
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
    const longest = Math.max(
      person.longestMonologue,
      person.estimates.at(-1)?.talk.longest_monologue ?? 0, // a killed meeting loses its open turns
    );
    return [
      nameOf(person),
      shareBar(shareOfTalk(meeting, person)),
      duration(person.spokenBy(now)),
      person.turns.length.toLocaleString("en"),
      longest ? duration(longest) : "–",
      String(person.overlaps),
      ...(absences ? [duration(absentSeconds(meeting, person))] : []),
    ];
  });
  const figures = table("Talk, by person", absences ? [...columns, "Not heard"] : columns, rows);
  figures.style.setProperty("--even", String(1 / people.length));
  return panel("talk", "Talk", "The tick marks an even share.", figures);
}

document.body.append(
  masthead("Meeting report", meeting.title, modeChip(meeting), dated(meeting)),
  html(
    "main",
    {},
    summary(),
    lanes.element,
    momentList(meeting, audio, goTo, lanes.element),
    roles && timeInRoles(),
    talk(),
    ...charts.map((chart) => chart.element),
    roles && roleGuide(),
    about([meeting]),
  ),
);
for (const chart of [lanes, ...charts]) chart.update(sceneAt(null));
