/** What is always in sight: the meeting, its mode and state, the connection and the next update. */

import { html, set, write } from "../parts/dom.js";
import { logo, modeChip } from "../parts/marks.js";
import { clock, duration } from "../parts/words.js";

/** @import { Meeting } from "../meeting/meeting.js" */
/** @import { Session } from "./session.js" */

const STATE_WORDS = {
  lobby: "Sound check",
  listening: "Listening",
  paused: "Paused",
  ended: "Ended",
};
const RECORDING_WORDS = {
  lobby: "Audio will be recorded",
  listening: "Recording audio",
  paused: "Recording paused",
  ended: "Audio was recorded",
};

/** @param {Meeting} meeting */
export function status(meeting) {
  const recording = html("span", { class: "chip recording" });
  const state = html("span", { class: "state" });
  const link = html("span", { class: "link" });
  const dial = html("span", { class: "dial" });
  const next = html("span");
  const time = html("span", {
    class: "clock",
    role: "timer",
    "aria-label": "Time into the meeting",
  });
  const element = html(
    "div",
    { class: "status" },
    html(
      "div",
      { class: "identity" },
      logo(),
      html("h1", { title: meeting.title }, meeting.title),
      modeChip(meeting),
      recording,
    ),
    html(
      "div",
      { class: "vitals" },
      html("span", { class: "lights", role: "status" }, state, link),
      html("span", { class: "next" }, dial, next),
    ),
    time,
  );

  return {
    element,
    /** @param {Session} session */
    update({ room, connected, at }) {
      const { hop } = meeting.settings;
      const pace =
        room.state === "listening" && room.speed && room.speed !== 1 ? ` at ${room.speed}×` : "";
      const unknown = !connected && room.state !== "ended";
      write(state, unknown ? "State unknown" : STATE_WORDS[room.state] + pace);
      set(state, { "data-state": unknown ? "unknown" : room.state });
      // A live room's server stops with its meeting, and nothing has gone wrong.
      write(link, connected ? "Connected" : unknown ? "Not connected" : "Connection closed");
      set(link, { "data-connected": connected, "data-lost": unknown });
      write(recording, RECORDING_WORDS[room.state]);
      set(recording, { hidden: !room.keeps_audio, "data-state": room.state });

      const running = connected && room.state === "listening";
      const left = hop - (meeting.now % hop);
      set(dial, { "--share": running ? (1 - left / hop).toFixed(3) : 0 });
      const coming = running
        ? `Next update in ${duration(Math.ceil(left / (room.speed ?? 1)))}`
        : "No update due";
      write(next, at === null ? coming : `Looking back at ${clock(at)}`);
      set(next, { "data-back": at !== null });
      write(time, clock(meeting.now));
    },
  };
}
