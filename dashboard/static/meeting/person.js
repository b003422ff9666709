/** All that the events have said about one person, kept so that any moment is quick to look up. */

import { clamp } from "./lists.js";
import { isUnsure } from "./roles.js";
import { startedBy, stretchAt } from "./stretches.js";

/** @import { Label, Notice, Participant, PersonRole, Turn } from "./events.js" */
/** @import { Marked } from "./roles.js" */
/** @import { Stretch } from "./stretches.js" */

/**
 * @typedef {Stretch & {role: Marked | null, unsure: boolean}} Span
 * @typedef {PersonRole & Stretch & {t: number, unsure: boolean}} Estimate
 * @typedef {"unheard" | "excluded"} Absence
 */

/** @type {Record<string, Absence | null>} */
export const ABSENCE_OF_MICROPHONE = {
  heard: null,
  clipping: null,
  unheard: "unheard",
  duplicated: "unheard",
  excluded: "excluded",
};

export const ABSENCE_WORDS = { unheard: "Not heard", excluded: "Left out" };

/** @param {PersonRole} estimate */
export function wasHeard({ status }) {
  return status === "ok" || status === "off";
}

export class Person {
  /** @type {(Stretch & {spokenBefore: number})[]} */
  turns = [];
  /** @type {Estimate[]} */
  estimates = [];
  /** @type {Span[]} */
  labels = [];
  /** @type {(Stretch & {why: Absence})[]} One that is not over ends at infinity. */
  absences = [];
  /** @type {Notice | undefined} The latest change in their microphone's state. */
  microphone;
  overlaps = 0;
  /** Seconds, in turns that have ended. */
  longestMonologue = 0;
  /** Their name starts like another's, so where it must be shortened its end is kept. */
  knownByEnd = false;

  /** @param {Participant} participant */
  constructor({ id, name, formal_role }) {
    this.id = id;
    this.givenName = name;
    /** As shown: with their id, if they have a namesake. */
    this.name = name;
    this.formalRole = formal_role;
  }

  /** @param {Turn} turn */
  addTurn({ start, end, overlap, monologue }) {
    this.turns.push({ start, end, spokenBefore: this.spokenBy(start) });
    this.overlaps += Number(overlap);
    this.longestMonologue = Math.max(this.longestMonologue, monologue);
  }

  /**
   * @param {PersonRole} said
   * @param {number} t
   * @param {[number, number]} applies
   */
  addEstimate(said, t, [first, end]) {
    const start = Math.max(first, this.estimates.at(-1)?.end ?? 0);
    this.estimates.push({ ...said, t, start, end, unsure: isUnsure(said) });
  }

  /** @param {Label[]} labels */
  addLabels(labels) {
    const added = labels.map(({ start, end, role }) => ({ start, end, role, unsure: false }));
    this.labels = [...this.labels, ...added].sort((a, b) => a.start - b.start);
    // Labelled clips may overlap by a second.
    this.labels.forEach((label, i) => {
      label.end = Math.min(label.end, this.labels[i + 1]?.start ?? Infinity);
    });
  }

  /** @param {Notice} notice */
  changeMicrophone(notice) {
    const last = this.absences.at(-1);
    if (last?.end === Infinity) last.end = notice.t;
    if (last && last.start === last.end) this.absences.pop(); // in the lobby, the clock stands
    const why = ABSENCE_OF_MICROPHONE[notice.code];
    if (why) this.absences.push({ start: notice.t, end: Infinity, why });
    this.microphone = notice;
  }

  /**
   * The seconds that they had spoken by this time, in turns that have ended.
   * @param {number} t
   */
  spokenBy(t) {
    const turn = startedBy(this.turns, t);
    return turn ? turn.spokenBefore + clamp(t, turn.start, turn.end) - turn.start : 0;
  }

  /**
   * The estimate that is about this time, or else the last one before it.
   * @param {number} t
   */
  estimateAt(t) {
    return startedBy(this.estimates, t);
  }

  /** @param {number} t */
  absenceAt(t) {
    return stretchAt(this.absences, t)?.why;
  }
}
