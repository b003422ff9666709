/** Who was being heard, and when. Time that was not heard is neither talk nor silence. */

import { sum } from "./lists.js";
import { clipped, lengthOf, without } from "./stretches.js";

/** @import { Meeting } from "./meeting.js" */
/** @import { Person } from "./person.js" */
/** @import { Stretch } from "./stretches.js" */

const NOTICING = 5; // seconds that it may take to find that a microphone is dead

/**
 * The parts of a range in which someone was heard.
 * @param {Person} person
 * @param {Stretch} range
 */
export function presence(person, { start, end }) {
  return without([{ start, end }], person.absences);
}

/**
 * The seconds of a range in which someone was not heard, was left out or was not there.
 * @param {Person} person
 * @param {Stretch} range
 */
export function absentSeconds(person, range) {
  return sum(clipped(person.absences, range), lengthOf);
}

/**
 * Why nothing is known of someone's talk up to a time, if nothing is.
 * @param {Person} person
 * @param {number} t
 */
export function uncounted(person, t) {
  const unknown = !person.spokenBy(t) && t - absentSeconds(person, { start: 0, end: t }) < NOTICING;
  return unknown ? person.absenceAt(t) : undefined;
}

/**
 * The people whose talk is known of.
 * @param {Meeting} meeting
 */
export function countedPeople({ members, now }) {
  return members.filter((person) => !uncounted(person, now));
}

/**
 * The seconds in which anyone was heard.
 * @param {Meeting} meeting
 */
export function heardSeconds(meeting) {
  return sum(companies(meeting, meeting.whole), lengthOf);
}

/**
 * Someone's share of a range's talk, had it always been split evenly among the people being heard.
 * @param {Meeting} meeting
 * @param {Person} person
 * @param {Stretch} range
 */
export function evenShare(meeting, person, range) {
  const parts = companies(meeting, range);
  const theirs = parts.filter(({ heard }) => heard.includes(person));
  return sum(theirs, (part) => lengthOf(part) / part.heard.length) / (sum(parts, lengthOf) || 1);
}

/**
 * A range, cut wherever someone comes or goes, without the parts in which nobody was heard.
 * @param {Meeting} meeting
 * @param {Stretch} range
 */
function companies({ members }, range) {
  const absences = members.flatMap((person) => clipped(person.absences, range));
  const times = new Set([range, ...absences].flatMap(({ start, end }) => [start, end]));
  const edges = [...times].sort((a, b) => a - b);
  const parts = edges.slice(0, -1).map((start, i) => ({
    start,
    end: edges[i + 1],
    heard: members.filter((person) => !person.absenceAt(start)),
  }));
  return parts.filter(({ heard }) => heard.length);
}
