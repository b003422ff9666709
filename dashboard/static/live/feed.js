/** The connection to the server: every recorded event once and in order, through drops and restarts. */

import { parseLines } from "../meeting/lines.js";
import { address, socketAddress } from "../parts/address.js";

/** @import { Command, Event, Hello, Outgoing } from "../meeting/events.js" */

/**
 * @typedef {object} Listener
 * @property {(hello: Hello, same: boolean) => void} greeted `same`: it is the meeting we had.
 * @property {(message: Exclude<Outgoing, Hello> | Event) => void} received
 * @property {() => void} ready Nothing that went before is missing any more.
 * @property {() => void} lost
 * @property {(status: number) => void} diagnosed The server's answer over HTTP then; 0 if none.
 * @property {() => boolean} expectsLevels Whether silence means that the connection is dead.
 */

const SILENCE_MS = 10_000;
const ASKING_MS = 3000;
const RETRY_MS = [250, 500, 1000, 2000];
const UNSENT = "The connection was lost, so your last change may not have been made.";

export class Feed {
  /** @type {WebSocket | undefined} */
  #socket;
  #query;
  #listener;
  #silence = 0;
  /** A command has been sent, and has had no effect or refusal yet. */
  #unanswered = false;
  #meeting = "";
  #seq = 0;
  #failures = 0;
  /** Messages wait here for the ones before them. */
  #queue = Promise.resolve();

  /**
   * @param {Record<string, number>} query For the websocket.
   * @param {Listener} listener
   */
  constructor(query, listener) {
    this.#query = query;
    this.#listener = listener;
  }

  connect() {
    const socket = new WebSocket(socketAddress("ws", this.#query));
    this.#socket = socket;
    let broken = false;
    socket.onclose = () => this.drop();
    socket.onmessage = ({ data }) => {
      clearTimeout(this.#silence);
      const check = () => this.#listener.expectsLevels() && this.drop();
      this.#silence = window.setTimeout(check, SILENCE_MS);
      this.#queue = this.#queue
        .then(() => (broken ? undefined : this.#take(JSON.parse(data))))
        .catch((error) => {
          // Whatever follows would leave a gap: start again from the last event taken.
          console.warn(error);
          broken = true;
          this.drop();
        });
    };
  }

  /** Close the connection, and make another. One whose network has gone may not close for minutes. */
  drop() {
    const socket = this.#socket;
    if (!socket) return;
    this.#socket = undefined;
    socket.onclose = socket.onmessage = null;
    socket.close();
    clearTimeout(this.#silence);
    this.#queue = this.#queue.then(async () => {
      this.#listener.lost();
      if (this.#unanswered) this.#sayUnsent();
      this.#listener.diagnosed(await healthStatus());
      setTimeout(() => this.connect(), RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1));
    });
  }

  /** @param {Command} command */
  send(command) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return this.#sayUnsent();
    this.#socket.send(JSON.stringify(command));
    this.#unanswered = true;
  }

  #sayUnsent() {
    this.#unanswered = false;
    this.#listener.received({ type: "error", t: 0, message: UNSENT });
  }

  /** @param {Outgoing} message */
  async #take(message) {
    if (["notice", "end", "error"].includes(message.type)) this.#unanswered = false;
    if (message.type === "hello") await this.#greet(message);
    else this.#pass(message);
  }

  /** @param {Hello} hello */
  async #greet(hello) {
    const same = hello.meeting === this.#meeting && hello.last_seq >= this.#seq;
    if (!same) this.#seq = 0;
    this.#meeting = hello.meeting;
    this.#listener.greeted(hello, same);
    await this.#catchUp((hello.history[0]?.seq ?? hello.last_seq + 1) - 1);
    for (const event of hello.history) this.#pass(event);
    if (hello.levels) this.#pass(hello.levels);
    this.#failures = 0;
    this.#listener.ready();
  }

  /**
   * Fetch the events that are too old for the greeting's history.
   * @param {number} until The last of them.
   */
  async #catchUp(until) {
    while (this.#seq < until) {
      const since = this.#seq;
      const response = await fetch(address("events", { since }));
      if (!response.ok)
        throw new Error(`The server answered ${response.status} for earlier events.`);
      for (const event of parseLines(await response.text())) this.#pass(event);
      if (this.#seq === since) return; // a full disk has cut the record short
    }
  }

  /** @param {Exclude<Outgoing, Hello>} message */
  #pass(message) {
    if (message.seq && message.seq <= this.#seq) return;
    this.#seq = message.seq ?? this.#seq;
    this.#listener.received(message);
  }
}

/** A browser does not say why a websocket was refused, so the server is asked over HTTP. */
async function healthStatus() {
  const asking = fetch(address("health"), { signal: AbortSignal.timeout(ASKING_MS) });
  return asking.then(
    (response) => response.status,
    () => 0,
  );
}
