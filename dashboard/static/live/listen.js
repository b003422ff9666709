/** Listening to a replay, in step with the moment on show. */

import { address } from "../parts/address.js";
import { html, refresh, set } from "../parts/dom.js";
import { icon } from "../parts/marks.js";

/** @import { Session } from "./session.js" */

const PIECE = 10; // seconds fetched at a time
const AHEAD = 4; // the next piece is fetched so long before it is due
const DRIFT = 0.5; // further out of step than this, the sound starts afresh

/** Pieces of the meeting's sound from some time on, played without a gap. */
class Playback {
  #audio;
  #output;
  #origin;
  #next;
  #fetching = false;

  /**
   * @param {AudioContext} audio
   * @param {number} t
   */
  constructor(audio, t) {
    this.#audio = audio;
    this.#output = new GainNode(audio);
    this.#output.connect(audio.destination);
    this.#origin = audio.currentTime - t;
    this.#next = t;
  }

  /** The meeting's time that is being heard. */
  get t() {
    return this.#audio.currentTime - this.#origin;
  }

  /** @param {number} end Where the sound runs out. */
  async keepFed(end) {
    if (this.#fetching || this.#next > this.t + AHEAD || this.#next >= end) return;
    this.#fetching = true;
    const start = this.#next;
    const response = await fetch(address("audio", { start: start.toFixed(2), seconds: PIECE }));
    if (!response.ok) throw new Error(await response.text());
    const buffer = await this.#audio.decodeAudioData(await response.arrayBuffer());
    const piece = new AudioBufferSourceNode(this.#audio, { buffer });
    piece.connect(this.#output);
    const late = Math.max(this.t - start, 0);
    piece.start(this.#origin + start + late, late);
    this.#next = start + PIECE;
    this.#fetching = false;
  }

  stop() {
    this.#output.disconnect();
  }
}

/**
 * The Listen button. With the room it plays at normal speed only; from a moment that the viewer
 * has gone back to, the sound carries their own view forward.
 * @param {Session} session
 * @param {() => void} changed
 * @param {(message: string) => void} complain
 */
export function listen(session, changed, complain) {
  /** @type {AudioContext | undefined} */
  let audio;
  /** @type {Playback | undefined} */
  let playback;
  /** @type {number | null} The moment that the sound last moved the view to. */
  let carried = null;
  let timer = 0;
  const element = html("button", { click: () => (timer ? stop() : start()) });

  function start() {
    audio ??= new AudioContext();
    if (session.at === null && session.room.state === "ended") session.at = 0;
    timer = window.setInterval(tick, 100); // not on drawing, which a hidden tab stops
    changed();
  }

  function stop() {
    clearInterval(timer);
    timer = 0;
    hush();
    changed();
  }

  function hush() {
    playback?.stop();
    playback = undefined;
  }

  function tick() {
    const { meeting, room, hearing } = session;
    if (playback && session.at !== null && session.at === carried) {
      carried = session.at = playback.t < meeting.now ? playback.t : null;
      changed();
    }
    if (session.at === null && (room.speed !== 1 || room.state === "ended")) return stop();
    if (!audio || (session.at === null && !hearing)) return hush();
    const t = session.at ?? meeting.now;
    if (playback && Math.abs(playback.t - t) > DRIFT) hush();
    playback ??= new Playback(audio, t);
    carried = session.at;
    playback.keepFed((meeting.duration ?? Infinity) - 0.1).catch(() => {
      complain("The sound could not be fetched from the server.");
      stop();
    });
  }

  return {
    element,
    stop,
    update() {
      const { room, at, connected } = session;
      const tooFast = at === null && room.state !== "ended" && room.speed !== 1;
      const title = tooFast && "Listen at speed 1×, or go back to an earlier moment.";
      set(element, {
        hidden: !room.audible,
        disabled: !timer && (tooFast || !connected),
        title,
        "aria-pressed": String(timer > 0),
      });
      refresh(element, [], () => [icon("sound"), "Listen"]);
    },
  };
}
