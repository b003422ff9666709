/** Plays a stretch of the meeting from the audio files that the report points to. */

/** @import { Track } from "../meeting/events.js" */
/** @import { Stretch } from "../meeting/stretches.js" */

export class Player {
  /** @type {Stretch | null} What is being played. */
  playing = null;
  #tracks;
  #moved;
  #timer = 0;

  /**
   * @param {Track[]} tracks
   * @param {(t: number | null) => void} moved Told the time being heard, and null at the end.
   */
  constructor(tracks, moved) {
    this.#tracks = tracks.map(({ path, start = 0 }) => ({ path, start, sound: new Audio() }));
    this.#moved = moved;
  }

  /**
   * Fails, with a message for the reader, if the stretch cannot be played.
   * @param {Stretch} stretch
   */
  async play(stretch) {
    this.stop();
    this.playing = stretch;
    try {
      await Promise.all(this.#tracks.map(({ sound, path }) => load(sound, path)));
    } catch (error) {
      this.stop();
      throw error;
    }
    if (this.playing !== stretch) return;
    const began = performance.now();
    const tick = () => {
      const t = stretch.start + (performance.now() - began) / 1000;
      if (t < stretch.end) this.#soundAt(t);
      else this.stop();
    };
    clearInterval(this.#timer);
    this.#timer = window.setInterval(tick, 100);
    tick();
  }

  stop() {
    clearInterval(this.#timer);
    for (const { sound } of this.#tracks) sound.pause();
    this.playing = null;
    this.#moved(null);
  }

  /**
   * Tracks may start at different times: each joins in when its own has come.
   * @param {number} t
   */
  #soundAt(t) {
    for (const { sound, start } of this.#tracks) {
      if (!sound.paused || t < start || t - start >= sound.duration) continue;
      sound.currentTime = t - start;
      // An abort only means that it was stopped before it began.
      sound.play().catch((error) => error.name === "AbortError" || this.stop());
    }
    this.#moved(t);
  }
}

/**
 * @param {HTMLAudioElement} sound
 * @param {string} path
 * @returns {Promise<unknown>}
 */
async function load(sound, path) {
  if (sound.readyState >= HTMLMediaElement.HAVE_METADATA) return;
  const name = decodeURIComponent(path.slice(path.lastIndexOf("/") + 1));
  const missing = `The audio file ${name} cannot be found, or this browser cannot play it. Put it back where it was when the report was made.`;
  await new Promise((resolve, reject) => {
    sound.addEventListener("loadedmetadata", resolve, { once: true });
    sound.addEventListener("error", () => reject(new Error(missing)), { once: true });
    sound.preload = "metadata";
    sound.src = path;
  });
}
