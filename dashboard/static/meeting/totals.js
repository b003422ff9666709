/** Sums and counts over a meeting. */

import { countUpTo, sum } from "./lists.js";
import { evenShare, uncounted } from "./presence.js";
import { totalsBy } from "./speech.js";
import { clipped, lengthOf, without } from "./stretches.js";

/** @import { Role } from "./events.js" */
/** @import { Meeting } from "./meeting.js" */
/** @import { Absence, Person } from "./person.js" */
/** @import { Stretch } from "./stretches.js" */

/** @typedef {Record<Role | Absence, number>} RoleSeconds */

/**
 * Someone's seconds of a range in each role, and absent. No second counts as both.
 * @param {Person} person
 * @param {Stretch} range
 */
export function roleSeconds({ estimates, absences }, range) {
  /** @type {RoleSeconds} */
  const seconds = {
    protagonist: 0,
    gatekeeper: 0,
    supporter: 0,
    neutral: 0,
    unheard: 0,
    noisy: 0,
    excluded: 0,
    absent: 0,
  };
  for (const heard of without(clipped(estimates, range), absences)) {
    if (heard.role) seconds[heard.role] += lengthOf(heard);
  }
  for (const absence of clipped(absences, range)) seconds[absence.why] += lengthOf(absence);
  return seconds;
}

/**
 * Someone's part of all that was said in these stretches, turns in progress included.
 * @param {Meeting} meeting
 * @param {Person} person
 * @param {Stretch[]} [stretches]
 */
export function shareOfTalk(meeting, person, stretches = [meeting.whole]) {
  const spoken = (/** @type {Person} */ who) =>
    sum(stretches, ({ start, end }) => who.spokenBy(end) - who.spokenBy(start));
  return spoken(person) / (sum(meeting.people, spoken) || 1);
}

/**
 * The analysis window that ends at a time.
 * @param {Meeting} meeting
 * @param {number} t
 */
export function windowAt({ settings }, t) {
  return { start: Math.max(t - settings.window, 0), end: t };
}

/**
 * Someone's talk from the start up to a time.
 * @param {Meeting} meeting
 * @param {Person} person
 * @param {number} t
 */
export function talkSoFar(meeting, person, t) {
  const soFar = { start: 0, end: t };
  const { overlaps, longestMonologue } = totalsBy(person.turns, t);
  // Only an update says whether a turn in progress is an overlap, or has the floor.
  const update = person.estimateAt(t)?.talk;
  return {
    uncounted: uncounted(person, t),
    share: shareOfTalk(meeting, person, [soFar]),
    even: evenShare(meeting, person, soFar),
    overlaps: Math.max(overlaps, update?.overlaps ?? 0),
    longestMonologue: Math.max(longestMonologue, update?.longest_monologue ?? 0),
  };
}

/**
 * How many times the floor had changed hands by a time.
 * @param {Meeting} meeting
 * @param {number} t
 */
export function handoversBy(meeting, t) {
  return countUpTo(meeting.handovers, t, (handover) => handover.t);
}

/**
 * How often each person had taken the floor from each other, as counts[from][to].
 * @param {Meeting} meeting
 * @param {number} t
 */
export function handoverCounts(meeting, t) {
  const { people, handovers } = meeting;
  const counts = people.map(() => people.map(() => 0));
  for (const { from, to } of handovers.slice(0, handoversBy(meeting, t))) {
    counts[people.indexOf(from)][people.indexOf(to)] += 1;
  }
  return counts;
}
