/** The part of the meeting that the timeline shows. */

import { clamp } from "../meeting/lists.js";

/** @import { Scene } from "../meeting/meeting.js" */

const RECENT = 300;
const CLOSEST = 20;
const HEADROOM = 0.03;

export class Viewport {
  start = 0;
  end = RECENT;
  /** Where the whole meeting ends on the axis. */
  total = RECENT;
  /** @type {number | undefined} Seconds on show; undefined until the viewer chooses. */
  #chosenSpan;
  /** The viewer has moved it, so it no longer runs with the clock. */
  #held = false;
  #span = RECENT;
  #shown = 0;
  #following = true;

  get length() {
    return this.end - this.start;
  }

  /** @returns {"recent" | "whole" | "zoomed"} */
  get preset() {
    if (this.#span === Infinity) return "whole";
    return this.#span === RECENT && !this.#held ? "recent" : "zoomed";
  }

  /**
   * Keep the scene's moment in view.
   * @param {Scene} scene
   */
  fit({ meeting, t, following }) {
    this.total = Math.max(
      meeting.ended ? meeting.now : (meeting.duration ?? roomFor(meeting.now)),
      meeting.now,
      1,
    );
    this.#span = this.#chosenSpan ?? (meeting.ended ? Infinity : RECENT);
    const length = Math.min(this.#span, this.total);
    if (following && !this.#following) this.#held = false;
    let { start } = this;
    if (following && !this.#held) start = t + length * HEADROOM - length;
    else if (!following && t !== this.#shown && (t < start || t > start + length))
      start = t - length / 2;
    this.#shown = t;
    this.#following = following;
    this.#place(start, length);
  }

  /** @param {"recent" | "whole"} preset */
  choose(preset) {
    this.#chosenSpan = preset === "whole" ? Infinity : RECENT;
    this.#held = false;
    this.start = this.#shown - RECENT / 2;
  }

  /**
   * @param {number} factor Below 1 zooms in.
   * @param {number} [pivot] The time that stays where it is; by default, the moment on show.
   */
  zoom(factor, pivot) {
    const around = pivot ?? clamp(this.#shown, this.start, this.end);
    const length = Math.min(Math.max(this.length * factor, CLOSEST), this.total);
    this.#chosenSpan = length === this.total ? Infinity : length;
    this.#held ||= pivot !== undefined;
    this.#place(around - ((around - this.start) * length) / this.length, length);
  }

  /** @param {number} seconds */
  pan(seconds) {
    this.#place(this.start + seconds, this.length);
    this.#held = this.end < this.#shown || !this.#following;
  }

  /**
   * @param {number} start
   * @param {number} length
   */
  #place(start, length) {
    this.start = clamp(start, 0, this.total - length);
    this.end = this.start + length;
  }
}

/**
 * An end for the axis of a meeting that is still going on. It grows in steps, so the picture is still.
 * @param {number} now
 */
function roomFor(now) {
  const step = now < 3600 ? RECENT : 1800;
  return Math.ceil((now + RECENT * HEADROOM) / step) * step;
}
