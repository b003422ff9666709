/** A canvas that is drawn on in CSS pixels, with the page's own type and colours. */

import { LOOK } from "../meeting/roles.js";

/** @import { Marked } from "../meeting/roles.js" */

/** @typedef {{top: number, height: number}} Band */

const PRINT_DENSITY = 3;
const SHAPES = new Map(Object.entries(LOOK).map(([role, { shape }]) => [role, new Path2D(shape)]));

/** Making one clears the canvas. A colour is the name of a CSS variable. */
export class Pen {
  /** @type {Map<string, string>} */
  #colours = new Map();
  #style;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#style = getComputedStyle(canvas);
    this.em = Number.parseFloat(this.#style.fontSize);
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    const density = matchMedia("print").matches ? PRINT_DENSITY : devicePixelRatio;
    const width = Math.round(this.width * density);
    const height = Math.round(this.height * density);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.context.reset();
    this.context.scale(density, density);
    this.context.textBaseline = "middle";
  }

  /** Start a new path, and return what to trace it on. */
  path() {
    this.context.beginPath();
    return this.context;
  }

  /** @param {string} colour */
  fill(colour) {
    this.context.fillStyle = this.#resolve(colour);
    this.context.fill();
  }

  /**
   * @param {string} colour
   * @param {number[]} dashes
   */
  stroke(colour, dashes = []) {
    this.context.strokeStyle = this.#resolve(colour);
    this.context.setLineDash(dashes);
    this.context.stroke();
    this.context.setLineDash([]);
  }

  /**
   * @param {string} colour
   * @param {number} left
   * @param {number} right
   * @param {Band} band
   */
  box(colour, left, right, { top, height }) {
    this.path().rect(left, top, right - left, height);
    this.fill(colour);
  }

  /**
   * @param {number} left
   * @param {number} right
   * @param {Band} band
   */
  hatch(left, right, band) {
    this.context.save();
    this.box("wash", left, right, band);
    this.context.clip();
    const path = this.path();
    for (let x = left - band.height; x < right; x += 0.45 * this.em) {
      path.moveTo(x, band.top + band.height);
      path.lineTo(x + band.height, band.top);
    }
    this.stroke("hatch");
    this.context.restore();
  }

  /**
   * A role's shape, in a square that is given by its left edge and its middle.
   * @param {Marked} role
   * @param {boolean} hollow
   * @param {number} x
   * @param {number} y
   * @param {number} size
   */
  shape(role, hollow, x, y, size) {
    const { context } = this;
    const path = /** @type {Path2D} */ (SHAPES.get(role));
    context.save();
    context.translate(x, y - size / 2);
    context.scale(size / 24, size / 24);
    context.fillStyle = context.strokeStyle = this.#resolve(role);
    context.lineWidth = 3;
    context.lineJoin = "round";
    if (hollow) context.stroke(path);
    else context.fill(path);
    context.restore();
  }

  /**
   * @param {number} size In pixels.
   * @param {number} weight
   */
  font(size, weight) {
    this.context.font = `${weight} ${size}px ${this.#style.fontFamily}`;
  }

  /** @param {string} text */
  measure(text) {
    return this.context.measureText(text).width;
  }

  /**
   * @param {string} colour
   * @param {string} text
   * @param {number} x
   * @param {number} y
   */
  write(colour, text, x, y) {
    this.context.fillStyle = this.#resolve(colour);
    this.context.fillText(text, x, y + 0.5);
  }

  /** @param {string} name */
  #resolve(name) {
    const colour = this.#colours.get(name) ?? this.#style.getPropertyValue(`--${name}`);
    this.#colours.set(name, colour);
    return colour;
  }
}
