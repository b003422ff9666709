/** Draws the timeline's lanes on a canvas, at a cost that follows its width, not the meeting's length. */

import { clamp } from "../meeting/lists.js";
import { ABSENCE_WORDS } from "../meeting/person.js";
import { LOOK } from "../meeting/roles.js";
import { clock } from "../parts/words.js";
import { runs, within } from "./runs.js";

/** @import { Scene } from "../meeting/meeting.js" */
/** @import { Person, Span, Stretch } from "../meeting/person.js" */
/** @import { Marked } from "../meeting/roles.js" */

/** @typedef {{top: number, height: number}} Band */

const TICKS = [5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400, 43200];
const NARROWEST_RUN = 0.62; // em
const SPEECH_STEP = 1.5; // pixels
const SHAPES = new Map(Object.entries(LOOK).map(([role, { shape }]) => [role, new Path2D(shape)]));

/** One drawing. Sizes follow the canvas's font size, and colours its CSS variables. */
export class Painter {
  /** @type {Map<string, string>} */
  #colours = new Map();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Scene} scene
   * @param {Stretch} range
   */
  constructor(canvas, scene, range) {
    this.scene = scene;
    this.range = range;
    this.style = getComputedStyle(canvas);
    this.em = Number.parseFloat(this.style.fontSize);
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    this.perSecond = this.width / (range.end - range.start);
    const { hop } = scene.meeting.settings;
    const updates = Math.ceil((NARROWEST_RUN * this.em) / (hop * this.perSecond));
    /** The seconds that one mark sums up; 0 where each estimate has its own. */
    this.cell = updates > 1 ? updates * hop : 0;

    const density = matchMedia("print").matches ? 3 : devicePixelRatio;
    const size = {
      width: Math.round(this.width * density),
      height: Math.round(this.height * density),
    };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.pen.reset();
    this.pen.scale(density, density);
    this.pen.textBaseline = "middle";
  }

  paint() {
    const { people, labelled } = this.scene.meeting;
    const axis = 2 * this.em; // as in timeline.css
    const height = (this.height - axis) / people.length;
    this.#axis(axis);
    people.forEach((person, i) => {
      this.#lane(person, { top: axis + i * height, height }, labelled);
    });
    this.#cursor(axis);
  }

  /** @param {number} height */
  #axis(height) {
    const { pen, em, range } = this;
    const step = TICKS.find((seconds) => seconds * this.perSecond >= 6 * em) ?? 86400;
    this.#font(0.82, 450);
    for (let t = Math.ceil(range.start / step) * step; t < range.end; t += step) {
      const x = Math.round(this.#x(t));
      this.#box("grid", x, x + 1, { top: 0.35 * em, height: this.height });
      pen.fillStyle = this.#colour("muted");
      const fits = x + 0.4 * em + pen.measureText(clock(t)).width <= this.width;
      if (fits) pen.fillText(clock(t), x + 0.4 * em, height * 0.45);
    }
  }

  /**
   * @param {Person} person
   * @param {Band} lane
   * @param {boolean} labelled
   */
  #lane(person, lane, labelled) {
    const { roles, meeting } = this.scene;
    /** @type {(from: number, to: number) => Band} */
    const part = (from, to) => ({
      top: Math.round(lane.top + from * lane.height),
      height: Math.round((to - from) * lane.height),
    });
    const own = roles && labelled ? 0.68 : 1; // the rest is for the reference labels
    this.#box("line", 0, this.width, { top: Math.round(lane.top), height: 1 });
    if (roles)
      this.#roles(runs(person.estimates, this.range, this.cell), part(0.14 * own, 0.58 * own));
    this.#speech(person, roles ? part(0.66 * own, 0.88 * own) : part(0.28, 0.72));
    this.#absences(person, part(0.12 * own, 0.9 * own));
    if (own < 1) {
      const labels = runs(person.labels, this.range, this.cell).filter(
        ({ start }) => start < meeting.now,
      );
      this.#roles(
        labels.map((run) => ({ ...run, end: Math.min(run.end, meeting.now) })),
        part(0.68, 0.92),
      );
    }
  }

  /**
   * @param {Span[]} spans
   * @param {Band} band
   */
  #roles(spans, band) {
    const { pen, em } = this;
    const middle = band.top + band.height / 2;
    this.#font(Math.min(0.84, (0.7 * band.height) / em), 560);
    for (const { start, end, role, unsure } of spans) {
      const left = Math.max(this.#x(start), 0) + 0.5;
      const width = Math.min(this.#x(end), this.width) - left - 0.5;
      if (!role || width <= 0) continue;
      pen.beginPath();
      pen.roundRect(left, band.top + 0.5, width, band.height - 1, 0.28 * em);
      if (unsure) {
        this.#outline(role, [2.5, 2]);
      } else {
        pen.fillStyle = this.#colour(`${role}-tint`);
        pen.fill();
      }
      const size = Math.min(0.78 * em, band.height * 0.6, width - 1.5);
      const word = `${LOOK[role].word}${unsure ? "?" : ""}`;
      const worded = width > pen.measureText(word).width + size + 1.3 * em;
      const x = worded ? left + 0.45 * em : left + (width - size) / 2;
      if (size > 3) this.#shape(role, unsure, x, middle - size / 2, size);
      pen.fillStyle = this.#colour(`${role}-ink`);
      if (worded) pen.fillText(word, x + size + 0.35 * em, middle + 0.5);
    }
  }

  /**
   * @param {Marked} role
   * @param {boolean} hollow
   * @param {number} x
   * @param {number} y
   * @param {number} size
   */
  #shape(role, hollow, x, y, size) {
    const { pen } = this;
    const path = /** @type {Path2D} */ (SHAPES.get(role));
    pen.save();
    pen.translate(x, y);
    pen.scale(size / 24, size / 24);
    pen.fillStyle = pen.strokeStyle = this.#colour(role);
    pen.lineWidth = 3;
    pen.lineJoin = "round";
    if (hollow) pen.stroke(path);
    else pen.fill(path);
    pen.restore();
  }

  /**
   * Speech as a ribbon, as thick at each step as the part of it that was spoken.
   * @param {Person} person
   * @param {Band} band
   */
  #speech(person, { top, height }) {
    const { pen, range } = this;
    const { now } = this.scene.meeting;
    const open = this.scene.levels.get(person.id)?.since ?? now;
    const since = Math.max(open, person.turns.at(-1)?.end ?? 0);
    const spoken = (/** @type {number} */ t) => person.spokenBy(t) + clamp(t, since, now) - since;
    const step = SPEECH_STEP / this.perSecond;
    pen.beginPath();
    // Steps lie on the meeting's own clock, so that the ribbon keeps its shape as it scrolls.
    let t = Math.floor(range.start / step) * step;
    for (let before = spoken(t); t < Math.min(range.end, now); t += step) {
      const after = spoken(t + step);
      const thickness = Math.max(((after - before) / step) * height, 1);
      if (after > before)
        pen.rect(this.#x(t), top + (height - thickness) / 2, SPEECH_STEP, thickness);
      before = after;
    }
    pen.fillStyle = this.#colour("speech");
    pen.fill();
  }

  /**
   * Hatching over whatever else is there, so that time not heard never looks like silence.
   * @param {Person} person
   * @param {Band} band
   */
  #absences(person, band) {
    const { pen, em } = this;
    const bottom = band.top + band.height;
    this.#font(0.84, 500);
    for (const { start, end, why } of within(person.absences, this.range)) {
      const left = Math.max(this.#x(start), 0);
      const right = clamp(this.#x(Math.min(end, this.scene.meeting.now)), left + 1, this.width);
      pen.save();
      this.#box("surface", left, right, band);
      pen.clip();
      this.#box("wash", left, right, band);
      pen.beginPath();
      for (let x = left - band.height; x < right; x += 0.45 * em) {
        pen.moveTo(x, bottom);
        pen.lineTo(x + band.height, band.top);
      }
      this.#outline("hatch", []);
      const middle = band.top + band.height / 2;
      const room = pen.measureText(ABSENCE_WORDS[why]).width + em;
      if (right - left > room + em) {
        this.#box("wash", left + 0.5 * em, left + 0.5 * em + room, {
          top: middle - 0.65 * em,
          height: 1.3 * em,
        });
        pen.fillStyle = this.#colour("muted");
        pen.fillText(ABSENCE_WORDS[why], left + em, middle + 0.5);
      }
      pen.restore();
    }
  }

  /** @param {number} top */
  #cursor(top) {
    const { pen, em } = this;
    const { t, following, meeting } = this.scene;
    if (following && meeting.ended) return;
    const x = this.#x(t);
    this.#box("ink", x - 0.75, x + 0.75, { top, height: this.height });
    pen.beginPath();
    pen.arc(x, top, 0.25 * em, 0, 2 * Math.PI);
    pen.fill();
  }

  /**
   * @param {string} colour
   * @param {number} left
   * @param {number} right
   * @param {Band} band
   */
  #box(colour, left, right, { top, height }) {
    this.pen.beginPath();
    this.pen.rect(left, top, right - left, height);
    this.pen.fillStyle = this.#colour(colour);
    this.pen.fill();
  }

  /**
   * @param {string} colour
   * @param {number[]} dashes
   */
  #outline(colour, dashes) {
    this.pen.strokeStyle = this.#colour(colour);
    this.pen.setLineDash(dashes);
    this.pen.stroke();
    this.pen.setLineDash([]);
  }

  /**
   * @param {number} size In em.
   * @param {number} weight
   */
  #font(size, weight) {
    this.pen.font = `${weight} ${size * this.em}px ${this.style.fontFamily}`;
  }

  /** @param {string} name */
  #colour(name) {
    const colour = this.#colours.get(name) ?? this.style.getPropertyValue(`--${name}`);
    this.#colours.set(name, colour);
    return colour;
  }

  /** @param {number} t */
  #x(t) {
    return (t - this.range.start) * this.perSecond;
  }
}
