/** The phone's page: joins a meeting as one person's microphone, and returns to it after a reload. */

import { fill } from "../parts/dom.js";
import { splash } from "../parts/marks.js";
import { ask, Refusal } from "../parts/requests.js";
import { consent } from "./consent.js";
import { Microphone } from "./microphone.js";
import { ownScreen } from "./own.js";
import { Seat } from "./seat.js";

const KEY = "microphone key";
const POLL_MS = 1000;
const DRAW_MS = 100;
const NO_ANSWER = "The host’s computer does not answer. Check that you are on the same Wi-Fi.";

/** Resolves when the person has joined, or else tells them why they cannot and tries again. */
async function invite() {
  for (;;) {
    try {
      const invitation = await (await ask("GET", "invitation")).json();
      if (invitation.open) {
        return await new Promise((/** @type {(seat: Seat) => void} */ joined) => {
          fill(
            document.body,
            consent(invitation, async (name) => joined(await join(name))),
          );
        });
      }
      splash("The door is closed", "Ask the host to open it.");
    } catch (error) {
      if (!(error instanceof Refusal)) splash("Not connected", NO_ANSWER);
      else if (error.status !== 401) splash("Nothing to join", error.message);
      else splash("This link is no longer valid", "Ask the host to show the code, and scan it.");
    }
    await new Promise((later) => setTimeout(later, 2 * POLL_MS));
  }
}

/** @param {string} name */
async function join(name) {
  const microphone = await Microphone.open();
  try {
    const { key } = await (await ask("POST", "mic", { name, rate: microphone.rate })).json();
    localStorage.setItem(KEY, key);
    return new Seat(key, microphone);
  } catch (error) {
    microphone.close();
    throw error instanceof Refusal ? error : new Error(NO_ANSWER);
  }
}

/**
 * Show and serve this seat until its report is in hand, or the server no longer knows it.
 * @param {Seat} seat
 */
async function sit(seat) {
  /** @type {WakeLockSentinel | undefined} */
  let lock;
  let wake = () => {};
  const screen = ownScreen(seat, () => wake());
  const draw = () => screen.update(lock?.released === false);
  const drawing = setInterval(draw, DRAW_MS);
  try {
    while (!seat.report) {
      const rest = new Promise((resolve) => {
        wake = () => resolve(undefined);
        setTimeout(resolve, POLL_MS);
      });
      await seat.poll();
      if (!seat.own) splash("Not connected", NO_ANSWER);
      else if (!screen.element.isConnected) fill(document.body, screen.element);
      draw();
      // A browser lets go of the lock whenever the page is hidden.
      if (!seat.microphone) await lock?.release();
      else if (lock?.released !== false)
        lock = await navigator.wakeLock?.request().catch(() => lock);
      await rest;
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    localStorage.removeItem(KEY);
  } finally {
    clearInterval(drawing);
    seat.stop();
    lock?.release();
  }
}

splash("srr", "Connecting…");
for (;;) {
  const key = localStorage.getItem(KEY);
  const seat = key ? new Seat(key) : await invite();
  await sit(seat);
  if (seat.report) break;
}
