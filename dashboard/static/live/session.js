/** This viewer's picture of the room: the meeting, what the host has set, and the moment on show. */

import { Meeting } from "../meeting/meeting.js";

/** @import { Event, Hello, Levels, Notice, Outcome, PersonLevel } from "../meeting/events.js" */
/** @import { Scene } from "../meeting/meeting.js" */

/** @typedef {"page" | "wall" | "overlay"} View */

/** @type {Record<string, Hello["state"]>} */
const STATE_AFTER = {
  started: "listening",
  resumed: "listening",
  paused: "paused",
};
const SETTLING = 5; // seconds after a pause in which a microphone may not be heard yet

export class Session {
  connected = false;
  /** @type {string | undefined} Why the server turns this link away. */
  refusal;
  /** @type {number | null} The moment that this viewer has gone back to. */
  at = null;
  /** @type {Outcome | undefined} Why the meeting ended, and whether its report was written. */
  outcome;
  /** @type {HTMLElement | undefined} The host's link to that report. */
  report;
  /** @type {Map<string, PersonLevel>} The meters, by id. */
  levels = new Map();

  /**
   * @param {Hello} hello
   * @param {View} view
   */
  constructor(hello, view) {
    /** Others see this screen too: it has no controls, and points at nobody. */
    this.shared = view !== "page";
    this.meeting = new Meeting(hello);
    this.room = hello;
    this.greet(hello);
  }

  /** @param {Hello} hello */
  greet(hello) {
    this.room = { ...hello, history: [] };
    this.meeting.now = hello.t;
    this.meeting.duration = hello.duration;
    if (hello.state !== "ended") this.outcome = this.report = undefined;
  }

  /** @param {Event | Levels | Outcome} message */
  receive(message) {
    if (message.type === "levels") return this.#meter(message);
    if (message.type === "outcome") {
      this.outcome = message;
      return;
    }
    this.meeting.add(message);
    this.meeting.ended ||= this.room.state === "ended"; // `end` itself follows the history
    if ((message.seq ?? 0) <= this.room.last_seq) return; // the greeting has told us where it led
    if (message.type === "end") this.room.state = "ended";
    if (message.type === "notice") this.#obey(message);
  }

  /** Whether sound is coming in just now. */
  get hearing() {
    return this.connected && (this.room.state === "listening" || this.room.state === "lobby");
  }

  /** Whether listening has only just been taken up again. */
  get settling() {
    const { notices, now } = this.meeting;
    const resumed = notices.findLast(({ code }) => code === "resumed" || code === "continued");
    return this.room.state === "listening" && now - (resumed?.t ?? -Infinity) < SETTLING;
  }

  /** @returns {Scene} */
  get scene() {
    const { meeting, at } = this;
    return {
      meeting,
      t: at ?? meeting.now,
      following: at === null,
      still: !this.hearing,
      roles: meeting.model !== null && (!this.shared || this.room.page.wall_roles),
    };
  }

  /** @param {Levels} levels */
  #meter({ t, people }) {
    const { meeting } = this;
    if (this.room.state === "ended") return;
    meeting.now = Math.max(meeting.now, t);
    this.levels = new Map(people.map((level) => [level.participant, level]));
    for (const { participant, since, learnt } of people) {
      const person = meeting.byId.get(participant);
      if (person && since !== null) person.goOn(since, t);
      if (person && learnt != null) person.shared = true;
    }
  }

  /** @param {Notice} notice */
  #obey({ code, value }) {
    this.room.state = STATE_AFTER[code] ?? this.room.state;
    if (code === "speed") this.room.speed = Number(value);
    if (code === "wall_roles") this.room.page.wall_roles = Boolean(value);
  }
}
