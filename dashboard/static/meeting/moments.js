/**
 * Key moments. Valente and Vinciarelli (2011) suggest that the stretches in which people leave the
 * Neutral role are the ones worth revisiting.
 */

import { best, sum } from "./lists.js";
import { lengthOf } from "./person.js";
import { confidence, ROLES } from "./roles.js";
import { roleSeconds } from "./totals.js";

/** @import { Role } from "./events.js" */
/** @import { Meeting } from "./meeting.js" */
/** @import { Estimate, Person, Stretch } from "./person.js" */

/**
 * @typedef {object} Standout
 * @property {Person} person
 * @property {Role | null} role Null for a long turn, in a meeting without roles.
 * @property {number} neutralFor The seconds for which they had been Neutral just before.
 * @property {string[]} evidence
 * @property {number} weight
 *
 * @typedef {Stretch & Standout} Moment
 */

const MOST = 8;
const LONG_TURN = 10;
const SUPPORTING = 0.25; // what a second as Supporter weighs beside one as Protagonist or Gatekeeper

/**
 * The weightiest moments, spread over the meeting, in order of time.
 * @param {Meeting} meeting
 */
export function keyMoments(meeting) {
  const apart = meeting.now / (MOST * 3);
  const candidates = meeting.people.flatMap(meeting.model ? leavingNeutral : longTurns);
  /** @type {Moment[]} */
  const chosen = [];
  for (const moment of candidates.sort((a, b) => b.weight - a.weight)) {
    const alone = chosen.every((other) => Math.abs(other.start - moment.start) >= apart);
    if (alone && chosen.length < MOST) chosen.push(moment);
  }
  return chosen.sort((a, b) => a.start - b.start);
}

/**
 * @param {Person} person
 * @returns {Moment[]}
 */
function leavingNeutral(person) {
  /** @type {{neutralFor: number, estimates: Estimate[]}[]} */
  const stretches = [];
  let neutralFor = 0;
  let active = false;
  for (const estimate of person.estimates) {
    const wasActive = active;
    active = estimate.role !== null && estimate.role !== "neutral";
    if (active && !wasActive) stretches.push({ neutralFor, estimates: [] });
    if (active) stretches.at(-1)?.estimates.push(estimate);
    neutralFor = estimate.role === "neutral" ? neutralFor + lengthOf(estimate) : 0;
  }
  return stretches.map(({ neutralFor, estimates }) => momentOf(person, neutralFor, estimates));
}

/**
 * A stretch weighs more the longer it lasts, and the longer the Neutral spell that it ends.
 * @param {Person} person
 * @param {number} neutralFor
 * @param {Estimate[]} estimates
 * @returns {Moment}
 */
function momentOf(person, neutralFor, estimates) {
  const seconds = roleSeconds(estimates);
  const weighed = (/** @type {Role} */ role) =>
    seconds[role] * (role === "supporter" ? SUPPORTING : 1);
  const role = best(ROLES, weighed);
  const inRole = estimates.filter((estimate) => estimate.role === role);
  return {
    person,
    role,
    neutralFor,
    start: estimates[0].start,
    end: estimates[estimates.length - 1].end,
    evidence: best(inRole, confidence).evidence,
    weight: sum(ROLES, weighed) * (neutralFor + lengthOf(estimates[0])),
  };
}

/**
 * @param {Person} person
 * @returns {Moment[]}
 */
function longTurns(person) {
  return person.turns
    .filter((turn) => lengthOf(turn) >= LONG_TURN)
    .map((turn) => ({
      ...turn,
      person,
      role: null,
      neutralFor: 0,
      evidence: [],
      weight: lengthOf(turn),
    }));
}
