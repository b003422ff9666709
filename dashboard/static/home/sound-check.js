/** The sound check: a meter for each input channel, and takes that find a speaker's channel. */

import { clamp } from "../meeting/lists.js";
import { fill, html, refresh, set, write } from "../parts/dom.js";
import { listed } from "../parts/words.js";
import { button } from "./forms.js";
import { ask, pause } from "./requests.js";

/**
 * @typedef {{device: string, channel: number}} Input
 * @typedef {Input & {level: number | null, fault: string}} Meter
 * @typedef {{index: number, faint: boolean, clipping: boolean, copies: number[]}} Voice
 * @typedef {{channels: Meter[], problems: string[], voice: Voice | null}} Reading
 * @typedef {{input: Input | null, advice: string}} Take `advice` is empty if all is well.
 */

const POLL_MS = 200;
const FLOOR = -70; // dB, at which a meter is empty

/** @param {Input} input */
export function channelName({ device, channel }) {
  return `${device}, channel ${channel}`;
}

export class SoundCheck {
  #meters = html("ul", { class: "meters", "aria-label": "Input levels" });
  #problems = html("p", { class: "note" });
  element = html(
    "div",
    { class: "sound-check", hidden: true },
    this.#meters,
    this.#problems,
    button("Stop listening", () => this.stop()),
  );
  /** @type {Promise<unknown> | null} Settles once the inputs are open. */
  #opening = null;
  /** @type {{begun: boolean, settle: (take: Take | null) => void} | null} */
  #waiting = null;

  /**
   * Listen until someone has spoken. Gives null if another take has begun meanwhile.
   * @returns {Promise<Take | null>}
   */
  take() {
    this.#waiting?.settle(null);
    return new Promise((settle) => {
      const waiting = { begun: false, settle };
      this.#waiting = waiting;
      if (!this.#opening) this.#watch();
      this.#opening
        ?.then(() => ask("POST", "room/check/listen"))
        .then(
          () => Object.assign(waiting, { begun: true }),
          (error) => this.stop(error.message),
        );
    });
  }

  /** Close the inputs. */
  stop(advice = "Not checked.") {
    if (this.#opening) ask("DELETE", "room/check").catch(() => {});
    this.#opening = null;
    this.element.hidden = true;
    this.#waiting?.settle({ input: null, advice });
  }

  async #watch() {
    const opening = ask("POST", "room/check", { body: { device: [] } });
    this.#opening = opening;
    try {
      await opening;
      while (this.#opening === opening) {
        // A reading that was asked for before a take began may hold the voice of the last one.
        const waiting = this.#waiting?.begun ? this.#waiting : null;
        /** @type {Reading} */
        const reading = await ask("GET", "room/check");
        if (this.#opening !== opening) return;
        this.#draw(reading);
        if (reading.voice) waiting?.settle(judged(reading.voice, reading.channels));
        await pause(POLL_MS);
      }
    } catch (error) {
      if (this.#opening === opening) this.stop(/** @type {Error} */ (error).message);
    }
  }

  /** @param {Reading} reading */
  #draw({ channels, problems }) {
    this.element.hidden = false;
    refresh(this.#meters, channels.map(channelName), () =>
      channels.map((input) =>
        html(
          "li",
          {},
          html("bdi", {}, channelName(input)),
          html("span", { class: "bar" }),
          html("span"),
        ),
      ),
    );
    channels.forEach(({ level, fault }, i) => {
      const [, bar, note] = /** @type {HTMLElement[]} */ ([...this.#meters.children[i].children]);
      set(bar, { "--share": clamp(1 - (level ?? FLOOR) / FLOOR, 0, 1) });
      write(note, fault);
    });
    fill(this.#problems, problems.join(" "));
  }
}

/**
 * @param {Voice} voice
 * @param {Meter[]} channels
 * @returns {Take}
 */
function judged({ index, faint, clipping, copies }, channels) {
  const { device, channel } = channels[index];
  const same = listed(copies.map((copy) => channelName(channels[copy])));
  const advice = [
    faint && "Faint: turn the gain up, or bring the microphone nearer.",
    clipping && "Too loud: turn the gain down.",
    same && `The same sound is on ${same}: turn off any mono or mix setting.`,
  ];
  return { input: { device, channel }, advice: advice.filter(Boolean).join(" ") };
}
