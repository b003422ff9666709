/** This viewer's picture of the room: the meeting, what the host has set, and the moment on show. */

import { Meeting } from "../meeting/meeting.js";

/** @import { Hello, Level, Levels, Notice, Recorded, State } from "../meeting/events.js" */
/** @import { Scene } from "../meeting/meeting.js" */

/** @type {Record<string, State>} */
const STATE_AFTER = {
  started: "listening",
  resumed: "listening",
  paused: "paused",
};

export class Session {
  connected = false;
  /** @type {number | null} The moment that this viewer has gone back to. */
  at = null;
  /** @type {Map<string, Level>} */
  #levels = new Map();

  /**
   * @param {Hello} hello
   * @param {boolean} wall
   */
  constructor(hello, wall) {
    this.wall = wall;
    this.meeting = new Meeting(hello);
    this.room = roomOf(hello);
    this.greet(hello);
  }

  /** @param {Hello} hello */
  greet(hello) {
    const { meeting } = this;
    this.room = roomOf(hello);
    meeting.now = hello.t;
    meeting.duration = hello.duration;
    for (const { id, name } of hello.participants) meeting.rename(id, name);
    this.#levels = new Map(
      hello.speaking.map((id) => [
        id,
        { participant: id, level: null, speaking: true, since: null },
      ]),
    );
  }

  /** @param {Recorded | Levels} message */
  receive(message) {
    if (message.type === "levels") {
      this.meeting.now = Math.max(this.meeting.now, message.t);
      this.#levels = new Map(message.people.map((level) => [level.participant, level]));
      return;
    }
    this.meeting.add(message);
    this.meeting.ended ||= this.room.state === "ended"; // `end` itself follows the history
    if (message.seq <= this.room.last_seq) return; // the greeting has told us where it led
    if (message.type === "end") this.room.state = "ended";
    if (message.type === "notice") this.#obey(message);
  }

  /** Whether sound is coming in just now. */
  get hearing() {
    return this.connected && (this.room.state === "listening" || this.room.state === "lobby");
  }

  /** @returns {Scene} */
  get scene() {
    const { meeting, at } = this;
    return {
      meeting,
      t: at ?? meeting.now,
      following: at === null,
      roles: meeting.model !== null && (!this.wall || this.room.page.wall_roles),
      levels: this.room.state === "ended" ? new Map() : this.#levels,
    };
  }

  /** @param {Notice} notice */
  #obey({ code, value, participants }) {
    this.room.state = STATE_AFTER[code] ?? this.room.state;
    if (code === "renamed") this.meeting.rename(participants[0], String(value));
    if (code === "speed") this.room.speed = Number(value);
    if (code === "wall_roles") this.room.page.wall_roles = Boolean(value);
  }
}

/** @param {Hello} hello */
function roomOf({ state, speed, page, audible, keeps_audio, can_control, last_seq }) {
  return { state, speed, page, audible, keeps_audio, can_control, last_seq };
}
