/**
 * Sends a microphone's packets to the server: on a websocket, or else by plain requests, since
 * Safari refuses a websocket to a self-signed certificate even after accepting the page.
 */

import { socketAddress } from "../parts/address.js";
import { ask, Refusal } from "../parts/requests.js";

/** @import { Packet } from "./microphone.js" */

const OPENING_MS = 4000;
const PACKETS_IN_REQUEST = 2;
const BACKLOG_SECONDS = 2; // the server waits no longer, so older sound is dropped
const TAKEN_AWAY = 1008; // the close code for removed, replaced or too fast

/** One stream. Its samples count from its first packet; once it is not `open`, make another. */
export class Uplink {
  open = false;
  /** @type {Refusal | undefined} Why the server ended it, if another would not help. */
  refusal;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Packet[]} */
  #waiting = [];
  /** @type {number | undefined} */
  #origin;
  #query;
  #wake = () => {};

  /**
   * @param {string} key
   * @param {number} rate
   */
  constructor(key, rate) {
    this.#query = { key, rate };
  }

  /** @param {boolean} plain Do not try a websocket. Returns whether it goes by plain requests. */
  async connect(plain) {
    this.#socket = plain ? undefined : await this.#openSocket();
    const welcome = !this.#socket && (await (await ask("POST", "mic", this.#query)).json());
    this.open = true;
    if (welcome) this.#keepPosting(welcome.stream);
    return !this.#socket;
  }

  /** @param {Packet} packet */
  send({ first, samples }) {
    if (!this.open) return;
    this.#origin ??= first;
    const packet = { first: first - this.#origin, samples };
    const backlog = BACKLOG_SECONDS * this.#query.rate;
    if (!this.#socket) {
      this.#waiting = [
        ...this.#waiting.filter((old) => old.first > packet.first - backlog),
        packet,
      ];
      if (this.#waiting.length >= PACKETS_IN_REQUEST) this.#wake();
    } else if (this.#socket.bufferedAmount < backlog * samples.BYTES_PER_ELEMENT) {
      this.#socket.send(encoded([packet]));
    }
  }

  close() {
    this.open = false;
    this.#socket?.close();
  }

  /** @returns {Promise<WebSocket | undefined>} */
  #openSocket() {
    const socket = new WebSocket(socketAddress("mic", this.#query));
    const timer = setTimeout(() => socket.close(), OPENING_MS);
    return new Promise((resolve) => {
      socket.onclose = () => resolve(undefined);
      socket.onmessage = () => {
        clearTimeout(timer);
        socket.onclose = ({ code, reason }) => {
          this.open = false;
          if (code === TAKEN_AWAY) this.refusal = new Refusal(code, reason);
        };
        resolve(socket);
      };
    });
  }

  /**
   * A request leaves as a packet comes. A timer would beat against the packets, and the server
   * would take their changing age for drift.
   * @param {number} stream
   */
  async #keepPosting(stream) {
    try {
      while (this.open) {
        await new Promise((resolve) => {
          this.#wake = () => resolve(undefined);
        });
        const gap = this.#waiting.findIndex(
          ({ first }, i, all) => i > 0 && first > all[i - 1].first + all[i - 1].samples.length,
        );
        const run = this.#waiting.splice(0, gap < 0 ? Infinity : gap);
        await ask("POST", "mic/audio", { key: this.#query.key, stream }, encoded(run));
      }
    } catch (error) {
      this.open = false;
      if (error instanceof Refusal && error.status === 409) this.refusal = error;
    }
  }
}

/**
 * Consecutive packets as one message: the first sample's index, then the samples, little-endian.
 * @param {Packet[]} packets
 */
function encoded(packets) {
  const { first, samples } = packets[0];
  const message = new ArrayBuffer(8 + packets.length * samples.byteLength);
  new DataView(message).setBigUint64(0, BigInt(first), true);
  packets.forEach((packet, i) => {
    new Int16Array(message, 8).set(packet.samples, i * samples.length);
  });
  return message;
}
