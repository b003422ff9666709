/**
 * Key moments. Valente and Vinciarelli (2011) suggest that the stretches in which people leave the
 * Neutral role are the ones worth revisiting.
 */

import { sum } from "../meeting/lists.js";
import { confidence } from "../meeting/roles.js";
import { lengthOf, without } from "../meeting/stretches.js";
import { roleSeconds } from "../meeting/totals.js";

/** @import { Role } from "../meeting/events.js" */
/** @import { Meeting } from "../meeting/meeting.js" */
/** @import { Estimate, Person } from "../meeting/person.js" */
/** @import { Stretch } from "../meeting/stretches.js" */

/**
 * @typedef {object} Standout
 * @property {Person} person
 * @property {Role | null} role Null for a monologue, in a meeting without roles.
 * @property {number} neutralFor Their seconds as Neutral in the time leading up to it.
 * @property {number} weight
 *
 * @typedef {Stretch & Standout} Moment
 */

export const LEAD_UP = 300;
const MOST = 8;
const MONOLOGUE = 10; // seconds on the floor
const SLIVER = 5; // seconds: less of a spell than this, beside time not heard, is no moment
const SUPPORTING = 0.1; // what a second as Supporter weighs beside one as Protagonist or Gatekeeper

/**
 * The weightiest moments, spread over the meeting, in order of time.
 * @param {Meeting} meeting
 */
export function keyMoments(meeting) {
  const apart = meeting.now / (MOST * 3);
  const candidates = meeting.members.flatMap(meeting.model ? outOfNeutral : monologues);
  /** @type {Moment[]} */
  const chosen = [];
  for (const moment of candidates.sort((a, b) => b.weight - a.weight)) {
    const alone = chosen.every((other) => Math.abs(other.start - moment.start) >= apart);
    if (alone && chosen.length < MOST) chosen.push(moment);
  }
  return chosen.sort((a, b) => a.start - b.start);
}

/**
 * Every spell in one role other than Neutral. Time that was not heard ends one.
 * @param {Person} person
 */
function outOfNeutral(person) {
  /** @type {Estimate[][]} */
  const spells = [];
  without(person.estimates, person.absences).forEach((estimate, i, heard) => {
    const before = heard[i - 1];
    if (estimate.role !== before?.role || estimate.start > before.end) spells.push([]);
    spells.at(-1)?.push(estimate);
  });
  const active = spells.filter(([{ role }]) => role !== null && role !== "neutral");
  const isCut = (/** @type {Stretch} */ { start, end }) =>
    person.absences.some((absence) => absence.end === start || absence.start === end);
  return active
    .map((spell) => momentOf(person, spell))
    .filter((moment) => lengthOf(moment) >= SLIVER || !isCut(moment));
}

/**
 * A spell weighs more the longer and surer it is, and the more its owner had been Neutral before.
 * @param {Person} person
 * @param {Estimate[]} spell
 * @returns {Moment}
 */
function momentOf(person, spell) {
  const [{ role, start }] = spell;
  const neutralFor = roleSeconds(person, { start: start - LEAD_UP, end: start }).neutral;
  const seconds = sum(spell, (estimate) => lengthOf(estimate) * confidence(estimate));
  return {
    person,
    role,
    neutralFor,
    start,
    end: spell[spell.length - 1].end,
    weight: seconds * (role === "supporter" ? SUPPORTING : 1) * (1 + (2 * neutralFor) / LEAD_UP),
  };
}

/**
 * Someone's runs on the floor that are long enough to stand out.
 * @param {Person} person
 * @returns {Moment[]}
 */
export function monologues(person) {
  return person.monologues
    .map((run) => ({ ...run, person, role: null, neutralFor: 0, weight: lengthOf(run) }))
    .filter(({ weight }) => weight >= MONOLOGUE);
}
