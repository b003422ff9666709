/** Plays a stretch of the meeting from pieces of audio that are placed on its clock. */

/** @import { Stretch } from "../meeting/stretches.js" */

/**
 * @typedef {object} Piece An audio file, or a clip from the server.
 * @property {number} start The second of the meeting at which it starts.
 * @property {number} rate Its seconds in a second of the meeting.
 * @property {() => Promise<HTMLAudioElement>} load Gives the same element each time.
 *
 * @typedef {(stretch: Stretch) => Piece[]} Sound The pieces that a stretch is played from.
 */

const TICK = 50; // milliseconds
const LOAD_AHEAD = 15; // seconds

export class Player {
  /** @type {Stretch | null} What is being played. */
  playing = null;
  /** @type {Map<Piece, HTMLAudioElement>} */
  #loaded = new Map();
  #timer = 0;
  #moved;
  #failed;

  /**
   * @param {(t: number | null) => void} moved Told the time being heard, and null at the end.
   * @param {(error: Error) => void} failed Told why it has stopped, in words for the reader.
   */
  constructor(moved, failed) {
    this.#moved = moved;
    this.#failed = failed;
  }

  /**
   * @param {Sound} sound
   * @param {Stretch} stretch
   */
  async play(sound, stretch) {
    this.stop();
    this.playing = stretch;
    this.#moved(stretch.start);
    const loaded = this.#loaded;
    const waiting = new Set(sound(stretch));
    const loadUpTo = (/** @type {number} */ t) => {
      const due = [...waiting].filter(({ start }) => start <= t + LOAD_AHEAD);
      for (const piece of due) waiting.delete(piece);
      const loading = due.map(async (piece) => loaded.set(piece, await piece.load()));
      return Promise.all(loading).catch((error) => loaded === this.#loaded && this.#fail(error));
    };
    await loadUpTo(stretch.start);
    if (loaded !== this.#loaded) return; // stopped meanwhile
    const began = performance.now();
    const tick = () => {
      const t = stretch.start + (performance.now() - began) / 1000;
      if (t >= stretch.end) return this.stop();
      loadUpTo(t);
      this.#soundAt(t);
    };
    this.#timer = window.setInterval(tick, TICK);
    tick();
  }

  stop() {
    clearInterval(this.#timer);
    for (const audio of this.#loaded.values()) audio.pause();
    this.#loaded = new Map();
    this.playing = null;
    this.#moved(null);
  }

  /**
   * Each piece joins in when its time has come.
   * @param {number} t
   */
  #soundAt(t) {
    for (const [{ start, rate }, audio] of this.#loaded) {
      const position = (t - start) * rate;
      if (!audio.paused || position < 0 || position >= audio.duration) continue;
      audio.currentTime = position;
      // An abort only means that it was stopped before it began.
      audio.play().catch((error) => error.name === "AbortError" || this.#fail(error));
    }
    this.#moved(t);
  }

  /** @param {Error} error */
  #fail(error) {
    this.stop();
    this.#failed(error);
  }
}
