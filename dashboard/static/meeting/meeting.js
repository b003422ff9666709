/** A meeting so far, built up from its events. */

import { tellApart } from "./names.js";
import { ABSENCE_OF_MICROPHONE, Person } from "./person.js";

/** @import { Level, Notice, Opening, Recorded } from "./events.js" */

/**
 * @typedef {object} Scene What one viewer sees of a meeting.
 * @property {Meeting} meeting
 * @property {number} t The moment on show.
 * @property {boolean} following That moment is the latest.
 * @property {boolean} roles Roles are on show.
 * @property {Map<string, Level>} levels The meters, by id. Empty when nothing is being heard.
 */

export class Meeting {
  /** The latest time that is known of. */
  now = 0;
  /** The events taken so far. */
  count = 0;
  ended = false;
  /** @type {number | null} The length of a recording, where it is known in advance. */
  duration = null;
  /** @type {{t: number, from: Person, to: Person}[]} */
  handovers = [];
  /** @type {Notice[]} All but the changes in microphones' states. */
  notices = [];

  /** @param {Opening} opening */
  constructor({ title, started, mode, settings, model, participants }) {
    this.title = title;
    this.started = new Date(started);
    this.mode = mode;
    this.settings = settings;
    this.model = model;
    this.people = participants.map((participant) => new Person(participant));
    this.byId = new Map(this.people.map((person) => [person.id, person]));
    tellApart(this.people);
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

  /**
   * @param {string} id
   * @param {string} name
   */
  rename(id, name) {
    for (const person of this.named([id])) person.givenName = name;
    tellApart(this.people);
  }

  /** @param {Recorded} event */
  add(event) {
    this.count += 1;
    this.now = Math.max(this.now, event.t);
    this.ended = event.type === "end"; // a meeting that is carried on goes past its `end`
    switch (event.type) {
      case "turn": {
        const to = this.byId.get(event.participant);
        const from = event.after === null ? undefined : this.byId.get(event.after);
        to?.addTurn(event);
        if (from && to) this.handovers.push({ t: event.t, from, to });
        break;
      }
      case "roles":
        for (const said of event.people) {
          this.byId.get(said.participant)?.addEstimate(said, event.t, event.applies);
        }
        break;
      case "reference":
        for (const person of this.people) {
          person.addLabels(event.labels.filter((label) => label.participant === person.id));
        }
        break;
      case "notice":
        if (event.code in ABSENCE_OF_MICROPHONE) {
          for (const person of this.named(event.participants)) person.changeMicrophone(event);
        } else {
          this.notices.push(event);
        }
    }
  }
}
