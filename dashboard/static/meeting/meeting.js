/** A meeting so far, built up from its events. */

import { tellApart } from "./names.js";
import { ABSENCE_OF_MICROPHONE, Person } from "./person.js";
import { append } from "./speech.js";

/** @import { Event, Header, Hello, Notice, Participant, Prompt } from "./events.js" */

/**
 * @typedef {object} Scene What one viewer sees of a meeting.
 * @property {Meeting} meeting
 * @property {number} t The moment on show.
 * @property {boolean} following That moment is the latest.
 * @property {boolean} [still] The clock is not running.
 * @property {boolean} roles Roles are on show.
 */

export class Meeting {
  /** The latest time that is known of. */
  now = 0;
  /** The events taken so far. */
  count = 0;
  ended = false;
  /** @type {number | null} The length of a recording, where it is known in advance. */
  duration = null;
  /** @type {Person[]} Everyone who is or was here, in order of joining, and then other voices. */
  people = [];
  /** @type {Map<string, Person>} */
  byId = new Map();
  /** @type {{t: number, from: Person, to: Person}[]} */
  handovers = [];
  /** @type {Notice[]} Those that are about neither the roster nor a microphone's state. */
  notices = [];
  /** @type {Prompt[]} Those that stand. */
  prompts = [];

  /** @param {Header | Hello} opening */
  constructor({ title, started, dated = false, mode, settings, model, participants }) {
    this.title = title;
    this.started = new Date(started);
    /** `started` is when it was held, and not merely when it was analysed. */
    this.dated = mode === "live" || dated;
    this.mode = mode;
    this.settings = settings;
    this.model = model;
    for (const participant of participants) this.#admit(participant);
  }

  /** The people, without other voices. */
  get members() {
    return this.people.filter((person) => !person.isOther);
  }

  /** All of it so far. */
  get whole() {
    return { start: 0, end: this.now };
  }

  /** Whether it came with reference labels. */
  get labelled() {
    return this.people.some((person) => person.labels.length > 0);
  }

  /** @param {number} t */
  isOverAt(t) {
    return this.ended && t >= this.now;
  }

  /** @param {string[]} ids */
  named(ids) {
    return ids.flatMap((id) => this.byId.get(id) ?? []);
  }

  /** @param {Event} event */
  add(event) {
    this.count += 1;
    this.now = Math.max(this.now, event.t);
    this.ended = event.type === "end"; // a meeting that is carried on goes past its `end`
    switch (event.type) {
      case "turn": {
        const to = this.#person(event.participant);
        append(to.turns, event);
        if (event.after) this.handovers.push({ t: event.t, from: this.#person(event.after), to });
        break;
      }
      case "roles":
        for (const said of event.people) {
          this.#person(said.participant).addEstimate(said, event.t, event.applies);
        }
        break;
      case "reference":
        for (const person of this.people) {
          person.addLabels(event.labels.filter((label) => label.participant === person.id));
        }
        break;
      case "prompt":
        this.prompts = this.prompts.filter(
          ({ kind, participant }) => kind !== event.kind || participant !== event.participant,
        );
        if (event.active) this.prompts.push(event);
        break;
      case "notice":
        this.#note(event);
    }
    const open = ("open" in event && event.open) || {};
    for (const [id, start] of Object.entries(open)) this.#person(id).goOn(start, event.t);
  }

  /** @param {Notice} notice */
  #note(notice) {
    const { code, value, participants } = notice;
    if (code === "joined" && !this.byId.has(participants[0])) {
      this.#admit({ id: participants[0], name: String(value) });
    }
    const people = this.named(participants);
    if (code in ABSENCE_OF_MICROPHONE) {
      for (const person of people) person.changeMicrophone(notice);
    } else if (code === "checked" || code === "faint" || code === "hiss") {
      for (const person of people) person.check = notice;
    } else if (code === "renamed") {
      for (const person of people) person.givenName = String(value);
      tellApart(this.people);
    } else if (code === "merged") {
      for (const person of people) this.#merge(person, this.#person(String(value)));
    } else {
      if (code === "continued") this.prompts = [];
      this.notices.push(notice);
    }
  }

  /**
   * A greeting does not list a voice that has been merged away, but its earlier events name it.
   * @param {string} id
   */
  #person(id) {
    return this.byId.get(id) ?? this.#admit({ id, name: id });
  }

  /** @param {Participant} participant */
  #admit(participant) {
    const person = new Person(participant);
    this.byId.set(person.id, person);
    this.people = [...this.people, person].sort((a, b) => Number(a.isOther) - Number(b.isOther));
    tellApart(this.people);
    return person;
  }

  /**
   * @param {Person} old
   * @param {Person} kept
   */
  #merge(old, kept) {
    if (old === kept) return;
    kept.absorb(old);
    this.byId.delete(old.id);
    this.people = this.people.filter((person) => person !== old);
    tellApart(this.people);
    const now = (/** @type {Person} */ person) => (person === old ? kept : person);
    this.handovers = this.handovers
      .map(({ t, from, to }) => ({ t, from: now(from), to: now(to) }))
      .filter(({ from, to }) => from !== to);
  }
}
