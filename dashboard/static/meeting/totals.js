/** Sums and counts over a meeting. */

import { countUpTo, sum } from "./lists.js";
import { lengthOf } from "./stretches.js";

/** @import { Role } from "./events.js" */
/** @import { Meeting } from "./meeting.js" */
/** @import { Absence, Estimate, Person } from "./person.js" */

/** @typedef {Record<Role | Absence, number>} RoleSeconds */

/**
 * The seconds that these estimates give to each role, and to being absent.
 * @param {Estimate[]} estimates
 */
export function roleSeconds(estimates) {
  /** @type {RoleSeconds} */
  const seconds = {
    protagonist: 0,
    gatekeeper: 0,
    supporter: 0,
    neutral: 0,
    unheard: 0,
    excluded: 0,
  };
  for (const estimate of estimates) {
    const { role, status } = estimate;
    if (role) seconds[role] += lengthOf(estimate);
    else if (status === "unheard" || status === "excluded") seconds[status] += lengthOf(estimate);
  }
  return seconds;
}

/**
 * Someone's part of all that was said between two times.
 * @param {Meeting} meeting
 * @param {Person} person
 */
export function shareOfTalk(meeting, person, { start = 0, end = meeting.now } = {}) {
  const spoken = (/** @type {Person} */ who) => who.spokenBy(end) - who.spokenBy(start);
  return spoken(person) / (sum(meeting.people, spoken) || 1);
}

/**
 * The seconds in which someone was not heard or was left out.
 * @param {Meeting} meeting
 * @param {Person} person
 */
export function absentSeconds(meeting, person) {
  return sum(person.absences, ({ start, end }) => Math.min(end, meeting.now) - start);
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
