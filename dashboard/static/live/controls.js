/** The host's controls. Each sends a command; the page changes when the server says that it has. */

import { html, refresh, set, write } from "../parts/dom.js";
import { icon } from "../parts/marks.js";

/** @import { Command } from "../meeting/events.js" */
/** @import { Person } from "../meeting/person.js" */
/** @import { Child } from "../parts/dom.js" */
/** @import { Session } from "./session.js" */

/** @typedef {(command: Command) => void} Send */

const SPEEDS = [0.5, 1, 2, 4, 10, 20, 60];
const MAX_NAME = 80; // as in streamer/settings.py
const NEXT_STEP = /** @type {const} */ ({
  lobby: { type: "start", label: "Start the meeting", mark: "play" },
  listening: { type: "pause", label: "Pause", mark: "pause" },
  paused: { type: "resume", label: "Resume", mark: "play" },
});

/**
 * @param {Session} session
 * @param {Send} send
 */
export function controls(session, send) {
  const nextStep = () => (session.room.state === "ended" ? null : NEXT_STEP[session.room.state]);
  const step = html("button", { click: () => send({ type: nextStep()?.type ?? "end" }) });
  const speed = html("select", {
    "aria-label": "Speed",
    change: () => send({ type: "speed", speed: Number(speed.value) }),
  });
  const people = peopleDialog(session, send);
  const ending = endDialog(send);
  const buttons = html(
    "fieldset",
    { class: "controls", "aria-label": "Host’s controls" },
    speed,
    html("button", { click: people.open }, icon("people"), "People"),
    step,
    html("button", { click: () => ending.showModal() }, icon("stop"), "End"),
  );

  return {
    element: html("div", { class: "host" }, buttons, people.element, ending),
    update() {
      const { room, connected } = session;
      const next = nextStep();
      set(buttons, { hidden: !next || !room.can_control, disabled: !connected });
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
 * A form that opens over the page. Escape cancels it.
 * @param {string} title
 * @param {string} action The label of the button that submits it.
 * @param {() => void} submit
 * @param {...Child} content
 */
function dialog(title, action, submit, ...content) {
  const buttons = html(
    "div",
    { class: "tools" },
    html("button", { type: "button", click: () => element.close() }, "Cancel"),
    html("button", { class: "primary" }, action),
  );
  const form = html(
    "form",
    { method: "dialog", submit },
    html("h2", {}, title),
    ...content,
    buttons,
  );
  const element = html("dialog", { "aria-label": title }, form);
  return element;
}

/** @param {Send} send */
function endDialog(send) {
  const text = html("p", {}, "It ends for everyone who is watching.");
  return dialog("End the meeting?", "End the meeting", () => send({ type: "end" }), text);
}

/**
 * Names, who is left out, and roles on the wall. Only what was changed in it is sent.
 * @param {Session} session
 * @param {Send} send
 */
function peopleDialog({ meeting }, send) {
  const rows = meeting.people.map((person) => personRow(person, send));
  const element = dialog(
    "People",
    "Save",
    save,
    html("div", { class: "roster" }, ...rows.map((row) => row.element)),
  );

  function save() {
    for (const row of rows) row.save();
  }

  function open() {
    for (const row of rows) row.load(meeting.now);
    element.showModal();
  }

  return { element, open };
}

/**
 * @param {Person} person
 * @param {Send} send
 */
function personRow(person, send) {
  const participant = person.id;
  const name = html("input", {
    "aria-label": `Name of ${participant}`,
    required: true,
    maxlength: MAX_NAME,
    dir: "auto",
    autocomplete: "off",
  });
  const out = html("input", { type: "checkbox", "aria-label": `Leave out ${participant}` });
  return {
    element: html(
      "div",
      {},
      html("span", { class: "name" }, participant),
      name,
      html("label", {}, out, "Leave out"),
    ),
    /** @param {number} now */
    load(now) {
      name.value = name.defaultValue = person.givenName;
      out.checked = out.defaultChecked = person.absenceAt(now) === "excluded";
    },
    save() {
      if (name.value !== name.defaultValue) send({ type: "rename", participant, name: name.value });
      if (out.checked !== out.defaultChecked)
        send({ type: "exclude", participant, excluded: out.checked });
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
