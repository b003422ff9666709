/** One person's place in a meeting: keeps their microphone streaming, and their own view current. */

import { ask, Refusal } from "../parts/requests.js";
import { Microphone, MicrophoneError } from "./microphone.js";
import { Uplink } from "./uplink.js";

/** @import { OwnView } from "../meeting/events.js" */

const SILENT_POLLS = 4; // the server has had no sound for so many: the stream is dead
const TOO_SOON = 429;
const NEEDS_A_TAP = "The browser waits for a tap before it starts the microphone.";

export class Seat {
  /** @type {OwnView | undefined} What the server last said. */
  own;
  /** @type {Microphone | undefined} */
  microphone;
  connected = true;
  muted = false;
  /** @type {string | undefined} Why nothing is sent until the person taps. */
  problem;
  /** @type {string | undefined} The address of their own report. */
  report;
  /** @type {Uplink | undefined} */
  #uplink;
  #plain = false;
  #silences = 0;
  #returning = false;
  #key;

  /**
   * @param {string} key
   * @param {Microphone} [microphone] One that is open already.
   */
  constructor(key, microphone) {
    this.#key = key;
    this.microphone = microphone;
  }

  get isOver() {
    const { state, microphone = "" } = this.own ?? {};
    return state === "ended" || ["left", "removed"].includes(microphone);
  }

  get isSending() {
    return this.connected && Boolean(this.#uplink?.open && this.microphone?.working);
  }

  /** Ask how things stand, and mend what has stopped. Fails if the server no longer knows them. */
  async poll() {
    const key = this.#key;
    try {
      const own = await (await ask("GET", "me", { key })).json();
      if (!this.own) this.muted = own.microphone === "muted";
      this.own = own;
      this.connected = true;
      if (this.isOver && !this.#returning) this.stop();
      else if (!this.problem) await this.#mend();
      if (own.report && !this.report) {
        this.report = URL.createObjectURL(
          await (await ask("GET", "me/report.html", { key })).blob(),
        );
      }
    } catch (error) {
      const refused = error instanceof Refusal && error.status !== TOO_SOON;
      if (refused && [401, 404].includes(error.status)) throw error;
      if (refused || error instanceof MicrophoneError) this.#giveUp(error);
      else this.connected = false;
    }
    this.#returning = false;
  }

  /** @param {boolean} muted */
  mute(muted) {
    this.muted = muted;
  }

  /** Nothing is sent from here on, whether or not the server can be told. */
  async leave() {
    this.#giveUp(new Error("You have left."));
    await ask("POST", "me/leave", { key: this.#key }).catch(() => {
      this.connected = false;
    });
  }

  /** Start again, after leaving or a problem. */
  retry() {
    this.problem = undefined;
    this.#returning = true;
  }

  stop() {
    this.#uplink?.close();
    this.microphone?.close();
    this.#uplink = this.microphone = undefined;
  }

  async #mend() {
    const key = this.#key;
    // Another tab has taken over, unless the server has no sound from them at all.
    if (this.#uplink?.refusal && this.own?.microphone !== "silent") throw this.#uplink.refusal;
    if (this.muted !== (this.own?.microphone === "muted") && !this.isOver) {
      await ask("POST", "me/mute", { key }, { muted: this.muted });
    }
    this.#silences = this.own?.microphone === "silent" ? this.#silences + 1 : 0;
    if (!this.microphone?.working) {
      if (this.microphone?.neverStarted && !document.hidden) throw new MicrophoneError(NEEDS_A_TAP);
      this.stop();
      if (document.hidden) return; // a browser opens no microphone behind a locked screen
      this.microphone = await Microphone.open();
    }
    if (this.#uplink?.open && this.#silences < SILENT_POLLS) return;
    this.#silences = 0;
    this.#uplink?.close();
    const uplink = new Uplink(key, this.microphone.rate);
    this.#uplink = uplink;
    this.microphone.onPacket = (packet) => this.muted || this.problem || uplink.send(packet);
    this.#plain = await uplink.connect(this.#plain);
    if (this.problem) await this.leave(); // they left while it was connecting
  }

  /** @param {Error} error */
  #giveUp({ message }) {
    this.problem = message;
    this.stop();
  }
}
