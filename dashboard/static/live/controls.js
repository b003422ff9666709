/** The host's controls. Each sends a command; the page changes when the server says that it has. */

import { html, refresh, set, write } from "../parts/dom.js";
import { icon } from "../parts/marks.js";
import { dialog } from "./dialog.js";
import { peopleDialog } from "./roster.js";

/** @import { Command } from "../meeting/events.js" */
/** @import { Session } from "./session.js" */

/** @typedef {(command: Command) => void} Send */

const SPEEDS = [0.5, 1, 2, 4, 10, 20, 60];
const DOUBLE_CLICK_MS = 700;
const NEXT_STEP = /** @type {const} */ ({
  lobby: { type: "start", label: "Start the meeting", mark: "play" },
  listening: { type: "pause", label: "Pause", mark: "pause" },
  paused: { type: "resume", label: "Resume", mark: "play" },
});

/**
 * @param {Session} session
 * @param {Send} send
 * @param {...HTMLElement} more Other buttons for the host.
 */
export function controls(session, send, ...more) {
  const nextStep = () => (session.room.state === "ended" ? null : NEXT_STEP[session.room.state]);
  const step = html("button", { click: takeStep });
  const speed = html("select", {
    "aria-label": "Speed",
    change: () => send({ type: "speed", speed: Number(speed.value) }),
  });
  const people = peopleDialog(session.meeting, send);
  const warning = html("p", {}, "It ends for everyone who is watching.");
  const ending = dialog(
    "End the meeting?",
    "End the meeting",
    () => send({ type: "end" }),
    warning,
  );
  const buttons = html(
    "fieldset",
    { class: "controls", "aria-label": "Host’s controls" },
    speed,
    ...more,
    html("button", { click: people.open }, icon("people"), "People"),
    step,
    html("button", { click: () => ending.element.showModal() }, icon("stop"), "End"),
  );

  /** The button changes its meaning when pressed, so it rests until a double click is over. */
  function takeStep() {
    const next = nextStep();
    if (!next || step.ariaDisabled) return;
    send({ type: next.type });
    set(step, { "aria-disabled": "true" });
    setTimeout(() => set(step, { "aria-disabled": null }), DOUBLE_CLICK_MS);
  }

  return {
    element: html("div", { class: "host" }, buttons, people.element, ending.element),
    update() {
      const { room, connected } = session;
      const next = nextStep();
      set(buttons, { hidden: !next || !room.can_control, disabled: !connected });
      for (const form of [people, ending]) form.update(connected);
      set(step, { class: next?.type !== "pause" && "primary" });
      refresh(step, [next], () => (next ? [icon(next.mark), next.label] : []));
      set(speed, { hidden: room.speed === null });
      refresh(speed, [room.speed], () =>
        [...new Set([...SPEEDS, room.speed ?? 1])]
          .sort((a, b) => a - b)
          .map((value) => html("option", { value, selected: value === room.speed }, `${value}×`)),
      );
    },
  };
}

/**
 * The host's switch for roles on the wall.
 * @param {Session} session
 * @param {Send} send
 */
export function wallSwitch(session, send) {
  const shown = () => session.room.page.wall_roles;
  const element = html(
    "button",
    { role: "switch", click: () => send({ type: "wall_roles", shown: !shown() }) },
    "Roles on the wall",
  );
  return {
    element,
    update() {
      const { room, meeting, connected } = session;
      const hidden = !room.can_control || !meeting.model || room.state === "ended";
      set(element, { "aria-checked": String(shown()), hidden, disabled: !connected });
    },
  };
}

/** Where the server's refusals show for a while. */
export function refusals() {
  const element = html("p", { class: "toast", role: "alert" });
  let timer = 0;
  return {
    element,
    /** @param {string} message */
    show(message) {
      write(element, message);
      clearTimeout(timer);
      timer = window.setTimeout(() => write(element, ""), 8000);
    },
  };
}
