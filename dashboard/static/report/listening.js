/** A report's playback: finds the sound, says why if there is none, and runs the Play buttons. */

import { fill, html, refresh, set, write } from "../parts/dom.js";
import { icon } from "../parts/marks.js";
import { clock, listed } from "../parts/words.js";
import { withCode } from "./pieces.js";
import { Player } from "./player.js";
import { chosen, linked, served } from "./sounds.js";

/** @import { Stretch } from "../meeting/stretches.js" */
/** @import { Sound } from "./player.js" */
/** @import { Track } from "./sounds.js" */

/**
 * @typedef {object} Links What report-audio.js says.
 * @property {string} meeting
 * @property {"links" | "choice" | "server" | "none"} way
 * @property {string} why
 * @property {Track[]} tracks
 */

export class Listening {
  #status = html("div", { class: "tools" });
  #problem = html("p", { class: "problem", role: "alert" });
  /** Says why nothing plays, and offers what would help. */
  element = html("div", { class: "listening" }, this.#status, this.#problem);
  /** @type {Sound | null} */
  #sound = null;
  /** @type {{stretch: Stretch, button: HTMLButtonElement, about: string}[]} */
  #buttons = [];
  #player;
  #show;

  /**
   * @param {(t: number | null) => void} moved Told the time being heard, and null at the end.
   * @param {(t: number) => void} show Shows a time on the timeline, where it cannot be played.
   */
  constructor(moved, show) {
    this.#show = show;
    this.#player = new Player(
      (t) => {
        moved(t);
        this.#drawButtons();
      },
      (error) => this.#complain(error),
    );
  }

  /**
   * Look for the audio of the meeting with this id.
   * @param {string} id
   * @param {boolean} audible Whether the meeting had audio that outlasted it.
   */
  async find(id, audible) {
    if (!audible) return this.#explain("There is no audio to play.");
    const links = await loadLinks();
    if (links?.meeting !== id) {
      return this.#explain("There is no audio to play: it stays with the meeting's folder.");
    }
    const { way, why, tracks } = links;
    if (way === "server") return this.#use(served);
    if (way !== "links") return this.#explain(why, tracks);
    await linked(tracks).then(
      (sound) => this.#use(sound),
      (error) => this.#explain(`${error.message} If it has moved, choose it here.`, tracks),
    );
  }

  /**
   * A button that plays a stretch, or shows it where there is no sound.
   * @param {Stretch} stretch
   * @param {string} [about] What a screen reader says after the time.
   */
  button(stretch, about = "") {
    const click = () => {
      write(this.#problem, "");
      if (!this.#sound) this.#show(stretch.start);
      else if (this.#player.playing === stretch) this.#player.stop();
      else this.#player.play(this.#sound, stretch);
    };
    const button = html("button", { click });
    this.#buttons.push({ stretch, button, about });
    this.#drawButtons();
    return button;
  }

  /** @param {Sound} sound */
  #use(sound) {
    this.#sound = sound;
    fill(this.#status);
    write(this.#problem, "");
    this.#drawButtons();
  }

  /**
   * @param {string} why
   * @param {Track[]} [tracks] The files that the reader can choose, if that would help.
   */
  #explain(why, tracks = []) {
    const input = html("input", { type: "file", multiple: tracks.length > 1, hidden: true });
    input.addEventListener("change", () =>
      chosen(tracks, [...(input.files ?? [])]).then(
        (sound) => this.#use(sound),
        (error) => this.#complain(error),
      ),
    );
    const label = tracks.length > 1 ? `Choose the ${tracks.length} files` : "Choose the recording";
    const names = listed(tracks.map(({ name }) => name));
    const choice = html(
      "p",
      { class: "choice" },
      html("button", { click: () => input.click() }, icon("sound"), label),
      html("bdi", { class: "note" }, names),
      input,
    );
    fill(this.#status, html("p", { class: "note" }, ...withCode(why)), tracks.length > 0 && choice);
  }

  /** @param {Error} error */
  #complain(error) {
    write(this.#problem, error.message);
    this.#problem.scrollIntoView({ block: "nearest" });
  }

  #drawButtons() {
    for (const { stretch, button, about } of this.#buttons) {
      const playing = this.#player.playing === stretch;
      const verb = playing ? "Stop" : this.#sound ? "Play" : "Show";
      const time = clock(stretch.start);
      set(button, { "aria-label": `${verb} ${time}${about}`, class: playing && "primary" });
      refresh(button, [verb], () => [this.#sound && icon(playing ? "stop" : "play"), time]);
    }
  }
}

/**
 * Run the script beside the report, if it is there. A served page passes its token on.
 * @returns {Promise<Links | undefined>}
 */
function loadLinks() {
  return new Promise((resolve) => {
    const done = () => resolve(Reflect.get(globalThis, "srrAudio"));
    const src = `report-audio.js${location.search}`;
    document.head.append(html("script", { load: done, error: done, src }));
  });
}
