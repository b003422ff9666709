/** The connection to the server: every recorded event once and in order, through drops and restarts. */

import { parseLines } from "../meeting/events.js";

/** @import { Command, Hello, Levels, Recorded, Refusal } from "../meeting/events.js" */

/**
 * @typedef {object} Listener
 * @property {(hello: Hello, same: boolean) => void} greeted `same`: it is the meeting we had.
 * @property {(message: Recorded | Levels | Refusal) => void} received
 * @property {() => void} ready Nothing that went before is missing any more.
 * @property {() => void} lost
 * @property {() => boolean} expectsLevels Whether silence means that the connection is dead.
 */

const SILENCE_MS = 10_000;
const RETRY_MS = [250, 500, 1000, 2000];

/**
 * An address on the server, with the token that this page was opened with.
 * @param {string} path
 * @param {Record<string, string | number>} [query]
 */
export function address(path, query = {}) {
  const url = new URL(path, location.href);
  const token = new URLSearchParams(location.search).get("token");
  url.search = "";
  if (token) url.searchParams.set("token", token);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
  return url;
}

export class Feed {
  /** @type {WebSocket | undefined} */
  #socket;
  #listener;
  #meeting = "";
  #seq = 0;
  #failures = 0;
  /** Messages wait here for the ones before them. */
  #queue = Promise.resolve();

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  connect() {
    const url = address("ws");
    url.protocol = url.protocol.replace("http", "ws");
    const socket = new WebSocket(url);
    this.#socket = socket;
    let broken = false;
    let silence = 0;

    // A socket whose network has gone may not close for minutes, so we do not wait for that.
    const drop = () => {
      if (!socket.onclose) return;
      socket.onclose = socket.onmessage = null;
      socket.close();
      clearTimeout(silence);
      this.#queue = this.#queue.then(() => {
        this.#listener.lost();
        setTimeout(() => this.connect(), RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1));
      });
    };
    socket.onclose = drop;
    socket.onmessage = ({ data }) => {
      clearTimeout(silence);
      silence = window.setTimeout(() => this.#listener.expectsLevels() && drop(), SILENCE_MS);
      this.#queue = this.#queue
        .then(() => (broken ? undefined : this.#take(JSON.parse(data))))
        .catch((error) => {
          // Whatever follows would leave a gap: start again from the last event taken.
          console.warn(error);
          broken = true;
          drop();
        });
    };
  }

  /** @param {Command} command */
  send(command) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(command));
  }

  /** @param {Hello | Recorded | Levels | Refusal} message */
  async #take(message) {
    if (message.type === "hello") await this.#greet(message);
    else if ("seq" in message) this.#record(message);
    else this.#listener.received(message);
  }

  /** @param {Hello} hello */
  async #greet(hello) {
    const same = hello.meeting === this.#meeting && hello.last_seq >= this.#seq;
    if (!same) this.#seq = 0;
    this.#meeting = hello.meeting;
    this.#listener.greeted(hello, same);
    await this.#catchUp((hello.history[0]?.seq ?? hello.last_seq + 1) - 1);
    for (const event of hello.history) this.#record(event);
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
      for (const event of parseLines(await response.text())) this.#record(event);
      if (this.#seq === since) return; // a full disk has cut the record short
    }
  }

  /** @param {Recorded} event */
  #record(event) {
    if (event.seq <= this.#seq) return;
    this.#seq = event.seq;
    this.#listener.received(event);
  }
}
