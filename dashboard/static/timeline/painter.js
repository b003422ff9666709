/** Draws the timeline's lanes. The marks that it makes follow its width, not the meeting's length. */

import { clamp } from "../meeting/lists.js";
import { ABSENCE_WORDS } from "../meeting/person.js";
import { LOOK } from "../meeting/roles.js";
import { lengthOf, within, without } from "../meeting/stretches.js";
import { clock } from "../parts/words.js";
import { runs } from "./runs.js";

/** @import { Scene } from "../meeting/meeting.js" */
/** @import { Person, Span } from "../meeting/person.js" */
/** @import { Stretch } from "../meeting/stretches.js" */
/** @import { Band, Pen } from "./pen.js" */

const TICKS = [5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400, 43200];
const AXIS = 2; // em, as in timeline.css
const NARROWEST_RUN = 0.55; // em: room for a shape
const SPEECH_STEP = 1; // pixels

/** One drawing of one scene. */
export class Painter {
  /**
   * @param {Pen} pen
   * @param {Scene} scene
   * @param {Stretch} range
   */
  constructor(pen, scene, range) {
    this.pen = pen;
    this.scene = scene;
    this.range = range;
    this.perSecond = pen.width / lengthOf(range);
    const { hop } = scene.meeting.settings;
    const updates = Math.ceil((NARROWEST_RUN * pen.em) / (hop * this.perSecond));
    /** The seconds that one mark sums up; 0 where each estimate has its own. */
    this.cell = updates > 1 ? updates * hop : 0;
  }

  paint() {
    const { people } = this.scene.meeting;
    const axis = AXIS * this.pen.em;
    const height = (this.pen.height - axis) / people.length;
    this.#axis(axis);
    people.forEach((person, i) => {
      this.#lane(person, { top: axis + i * height, height });
    });
  }

  /** @param {number} height */
  #axis(height) {
    const { pen, range } = this;
    const { em } = pen;
    const step = TICKS.find((seconds) => seconds * this.perSecond >= 5 * em) ?? 86400;
    pen.font(0.82 * em, 450);
    for (let t = Math.ceil(range.start / step) * step; t < range.end; t += step) {
      const x = Math.round(this.#x(t));
      const fits = x + 0.4 * em + pen.measure(clock(t)) <= pen.width;
      pen.box("grid", x, x + 1, { top: 0.35 * em, height: pen.height });
      if (fits) pen.write("muted", clock(t), x + 0.4 * em, height * 0.45);
    }
  }

  /**
   * From the top: estimates, speech, and reference labels where there are any.
   * @param {Person} person
   * @param {Band} lane
   */
  #lane(person, lane) {
    const { pen, range, cell } = this;
    const roles = this.scene.roles && !person.isOther;
    const own = roles && this.scene.meeting.labelled ? 0.7 : 1;
    /** @type {(from: number, to: number) => Band} */
    const part = (from, to) => ({
      top: Math.round(lane.top + from * lane.height),
      height: Math.round((to - from) * lane.height),
    });
    pen.box("line", 0, pen.width, { top: Math.round(lane.top), height: 1 });
    const estimates = roles ? without(runs(person.estimates, range, cell), person.absences) : [];
    this.#roles(estimates, part(0.13 * own, 0.61 * own));
    this.#speech(person, roles ? part(0.69 * own, 0.89 * own) : part(0.3, 0.7));
    this.#absences(person, part(0.12 * own, 0.9 * own));
    const leftOut = person.absences.filter(({ why }) => why === "excluded");
    const labels = without(runs(person.labels, range, cell), leftOut);
    if (own < 1) this.#roles(labels, part(0.69, 0.92));
  }

  /**
   * Each run has its shape, and its word where that fits. An unsure one is only outlined.
   * @param {Span[]} spans
   * @param {Band} band
   */
  #roles(spans, band) {
    const { pen } = this;
    const { em } = pen;
    const middle = band.top + band.height / 2;
    const edge = Math.min(this.#x(this.scene.meeting.now), pen.width);
    pen.font(Math.min(0.82 * em, 0.75 * band.height), 560);
    for (const { start, end, role, unsure } of spans) {
      const left = Math.max(this.#x(start), 0) + 0.5;
      const width = Math.min(this.#x(end), edge) - left - 0.5;
      if (!role || width <= 0) continue;
      pen.path().roundRect(left, band.top + 0.5, width, band.height - 1, 0.28 * em);
      pen.fill(`${role}-${unsure ? "wash" : "tint"}`);
      if (unsure) pen.stroke(role, [0.15 * em, 0.15 * em]);

      const size = Math.min(0.78 * em, band.height * 0.6, width - 2);
      const word = `${LOOK[role].word}${unsure ? "?" : ""}`;
      const worded = width > 4 * em && width > pen.measure(word) + size + 0.95 * em;
      const x = worded ? left + 0.36 * em : left + (width - size) / 2;
      if (size > 2) pen.shape(role, unsure, x, middle, size);
      if (worded) pen.write(`${role}-ink`, word, x + size + 0.3 * em, middle);
    }
  }

  /**
   * Speech as a ribbon, as thick at each step as the part of that step that was spoken.
   * @param {Person} person
   * @param {Band} band
   */
  #speech(person, { top, height }) {
    const { now } = this.scene.meeting;
    const step = SPEECH_STEP / this.perSecond;
    const path = this.pen.path();
    // Steps lie on the meeting's own clock, so that the ribbon keeps its shape as it scrolls.
    let t = Math.floor(this.range.start / step) * step;
    for (let x = 0, before = person.spokenBy(t); x < this.pen.width && t < now; x += SPEECH_STEP) {
      t += step;
      const after = person.spokenBy(t);
      const thickness = Math.max(((after - before) / step) * height, 1);
      if (after - before > 1e-6)
        path.rect(x, top + (height - thickness) / 2, SPEECH_STEP, thickness);
      before = after;
    }
    this.pen.fill("speech");
  }

  /**
   * Hatching, at least a pixel wide, so that time not heard never looks like silence.
   * @param {Person} person
   * @param {Band} band
   */
  #absences(person, band) {
    const { pen } = this;
    const { em } = pen;
    const middle = band.top + band.height / 2;
    pen.font(0.84 * em, 500);
    for (const { start, end, why } of within(person.absences, this.range)) {
      const left = Math.max(this.#x(start), 0);
      const right = clamp(this.#x(Math.min(end, this.scene.meeting.now)), left + 1, pen.width);
      const room = pen.measure(ABSENCE_WORDS[why]) + 1.5 * em;
      pen.hatch(left, right, band);
      if (right - left < room + 0.5 * em) continue;
      pen.box("wash", left + 0.5 * em, left + room, { top: middle - 0.65 * em, height: 1.3 * em });
      pen.write("muted", ABSENCE_WORDS[why], left + em, middle);
    }
  }

  /** @param {number} t */
  #x(t) {
    return (t - this.range.start) * this.perSecond;
  }
}
