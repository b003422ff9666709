/** Sums and counts over a meeting. */

import { countUpTo, sum } from "./lists.js";
import { evenShare, uncounted } from "./presence.js";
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
    excluded: 0,
  };
  for (const heard of without(clipped(estimates, range), absences)) {
    if (heard.role) seconds[heard.role] += lengthOf(heard);
  }
  for (const absence of clipped(absences, range)) seconds[absence.why] += lengthOf(absence);
  return seconds;
}

/**
 * Someone's part of all that was said in these stretches.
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
 * Someone's talk so far: as of the update about this time, or at the end, of the whole meeting.
 * @param {Meeting} meeting
 * @param {Person} person
 * @param {number} t
 */
export function talkSoFar(meeting, person, t) {
  const estimate = person.estimateAt(t);
  const update = meeting.isOverAt(t) ? undefined : estimate;
  const end = update?.t ?? t;
  return {
    uncounted: uncounted(person, end),
    share: update?.talk.share_overall ?? shareOfTalk(meeting, person, [{ start: 0, end }]),
    even: evenShare(meeting, person, { start: 0, end }),
    overlaps: update?.talk.overlaps ?? person.overlaps,
    // A killed meeting loses its open turns, which its last update still knows of.
    longestMonologue: Math.max(
      estimate?.talk.longest_monologue ?? 0,
      update ? 0 : person.longestMonologue,
    ),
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
