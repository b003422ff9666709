/** The pointer and the keyboard on the timeline. */

/** @import { Viewport } from "./viewport.js" */

/**
 * @typedef {object} Handlers
 * @property {(t: number) => void} seek
 * @property {(at: {t: number, x: number, y: number} | null) => void} hover
 * @property {() => void} moved The viewport has changed.
 */

const DRAG = 4; // pixels

/**
 * Click to go to a time, drag or swipe sideways to pan, pinch or Ctrl and the wheel to zoom.
 * @param {HTMLElement} surface
 * @param {Viewport} viewport
 * @param {Handlers} handlers
 */
export function followPointer(surface, viewport, { seek, hover, moved }) {
  const seconds = (/** @type {number} */ pixels) =>
    (pixels / surface.clientWidth) * viewport.length;
  const timeOf = (/** @type {MouseEvent} */ event) => viewport.start + seconds(event.offsetX);
  /** @type {{x: number, dragging: boolean} | null} */
  let press = null;

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    press = { x: event.clientX, dragging: false };
    surface.setPointerCapture(event.pointerId);
  });
  surface.addEventListener("pointermove", (event) => {
    if (press && (press.dragging || Math.abs(event.clientX - press.x) > DRAG)) {
      viewport.pan(seconds(press.x - event.clientX));
      press = { x: event.clientX, dragging: true };
      moved();
    }
    hover(press?.dragging ? null : { t: timeOf(event), x: event.offsetX, y: event.offsetY });
  });
  surface.addEventListener("pointerup", (event) => {
    if (press && !press.dragging) seek(timeOf(event));
    press = null;
  });
  surface.addEventListener("pointerleave", () => {
    press = null;
    hover(null);
  });
  surface.addEventListener(
    "wheel",
    (event) => {
      if (event.ctrlKey || event.metaKey)
        viewport.zoom(Math.exp(Math.tanh(event.deltaY / 60) / 2), timeOf(event));
      else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) viewport.pan(seconds(event.deltaX));
      else return; // the page scrolls
      event.preventDefault();
      moved();
    },
    { passive: false },
  );
}

/**
 * The time that a key goes to, if it goes to one.
 * @param {KeyboardEvent} event
 * @param {number} t
 * @param {number} hop
 * @returns {number | undefined}
 */
export function timeForKey(event, t, hop) {
  const step = event.shiftKey ? 1 : hop;
  return {
    ArrowLeft: t - step,
    ArrowDown: t - step,
    ArrowRight: t + step,
    ArrowUp: t + step,
    PageDown: t - 300,
    PageUp: t + 300,
    Home: 0,
    End: Infinity,
  }[event.key];
}
