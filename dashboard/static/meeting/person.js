/** All that the events have said about one person, kept so that any moment is quick to look up. */

import { countUpTo } from "./lists.js";
import { isUnsure } from "./roles.js";
import { append, monologuesOf, totalsBy } from "./speech.js";
import { clipped, startedBy, stretchAt } from "./stretches.js";

/** @import { Label, Notice, Participant, PersonRole } from "./events.js" */
/** @import { Marked } from "./roles.js" */
/** @import { CountedTurn } from "./speech.js" */
/** @import { Stretch } from "./stretches.js" */

/**
 * @typedef {Stretch & {role: Marked | null, unsure: boolean}} Span
 * @typedef {PersonRole & Stretch & {t: number, unsure: boolean}} Estimate
 * @typedef {"unheard" | "noisy" | "excluded" | "absent"} Absence
 */

const OTHER_VOICES = "other"; // as in srr/events.py

/** @type {Record<string, Absence | null>} */
export const ABSENCE_OF_MICROPHONE = {
  heard: null,
  clipping: null,
  unheard: "unheard",
  duplicated: "unheard",
  noisy: "noisy",
  excluded: "excluded",
  joined: null,
  left: "absent",
};

export const ABSENCE_WORDS = {
  unheard: "Not heard",
  noisy: "Too noisy",
  excluded: "Left out",
  absent: "Not here",
};

export class Person {
  /** @type {CountedTurn[]} The last may still be going on. */
  turns = [];
  /** @type {Estimate[]} */
  estimates = [];
  /** @type {Span[]} */
  labels = [];
  /** @type {(Stretch & {why: Absence})[]} One that is not over ends at infinity. */
  absences = [];
  /** @type {Notice | undefined} The latest change in their microphone's state, joining included. */
  microphone;
  /** @type {Notice | undefined} What the sound check has found since that change. */
  check;

  /** @param {Participant} participant */
  constructor({ id, name, formal_role, identity, shared = false }) {
    this.id = id;
    this.givenName = name;
    /** As shown: with their id, if they have a namesake. */
    this.name = name;
    /** For a tight place. */
    this.briefName = name;
    this.formalRole = formal_role;
    this.identity = identity;
    /** They are told from others on their microphone by voice. */
    this.shared = shared;
    /** Speech that is nobody's on the roster: it has a share of the talk, and no role. */
    this.isOther = id === OTHER_VOICES;
  }

  get overlaps() {
    return totalsBy(this.turns, Infinity).overlaps;
  }

  get monologues() {
    return monologuesOf(this.turns);
  }

  /**
   * Note that a turn is still going on at a time.
   * @param {number} start
   * @param {number} end
   */
  goOn(start, end) {
    const last = this.turns.at(-1);
    if (last?.ongoing && last.end > end) return;
    append(this.turns, { start, end, monologue: 0, overlap: false, ongoing: true });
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
    const added = labels.map(({ start, end, role }) => {
      return { start, end, role: /** @type {Marked} */ (role), unsure: false };
    });
    this.labels = [...this.labels, ...added].sort((a, b) => a.start - b.start);
    // Labelled clips may overlap by a second.
    this.labels.forEach((label, i) => {
      label.end = Math.min(label.end, this.labels[i + 1]?.start ?? Infinity);
    });
  }

  /** @param {Notice} notice */
  changeMicrophone(notice) {
    const { t, code } = notice;
    const isNew = code === "joined" && !this.microphone && !this.isOther;
    if (isNew) this.absences.push({ start: 0, end: Infinity, why: "absent" });
    const last = this.absences.at(-1);
    if (last?.end === Infinity) last.end = t;
    if (last && last.start === last.end) this.absences.pop(); // in the lobby, the clock stands
    const why = ABSENCE_OF_MICROPHONE[code];
    if (why) this.absences.push({ start: t, end: Infinity, why });
    this.microphone = notice;
    this.check = undefined;
  }

  /**
   * Take over the past of a voice that was this person's too.
   * @param {Person} other
   */
  absorb(other) {
    const turns = [...this.turns, ...other.turns].filter((turn) => !turn.ongoing);
    this.turns = [];
    for (const turn of turns.sort((a, b) => a.start - b.start)) append(this.turns, turn);
    // Each update is that of the voice which spoke more in it.
    const updates = Map.groupBy([...this.estimates, ...other.estimates], ({ t }) => t);
    this.estimates = [...updates.values()]
      .map(([one, two = one]) => (two.talk.share > one.talk.share ? two : one))
      .sort((a, b) => a.t - b.t);
    const both = other.absences.flatMap((absence) => clipped(this.absences, absence));
    const current = this.absences.filter(({ end }) => end === Infinity);
    const past = both.filter(({ start, end }) => start < end && end <= (current[0]?.start ?? end));
    this.absences = [...past, ...current];
  }

  /**
   * The seconds that they had spoken by this time.
   * @param {number} t
   */
  spokenBy(t) {
    return totalsBy(this.turns, t).seconds;
  }

  /** @param {number} t */
  turnAt(t) {
    const turn = startedBy(this.turns, t);
    return turn && (t < turn.end || (turn.ongoing && t === turn.end)) ? turn : undefined;
  }

  /**
   * The latest estimate that had been made by this time.
   * @param {number} t
   * @returns {Estimate | undefined}
   */
  estimateAt(t) {
    return this.estimates[countUpTo(this.estimates, t, (estimate) => estimate.t) - 1];
  }

  /** @param {number} t */
  absenceAt(t) {
    return stretchAt(this.absences, t)?.why;
  }
}
