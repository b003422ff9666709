/** The form that starts a meeting, filled in as the room was last set up. */

import { html } from "../parts/dom.js";
import { icon, panel } from "../parts/marks.js";
import { field, form, textInput, tick } from "./forms.js";
import { headsets } from "./headsets.js";
import { oneMicrophone } from "./one-microphone.js";
import { ask, link } from "./requests.js";

/** @import { Icon } from "../parts/marks.js" */

/**
 * @typedef {"phones" | "one" | "headsets"} Kind
 *
 * @typedef {object} Setup
 * @property {Kind} kind
 * @property {string} title
 * @property {string[]} names
 * @property {string[]} device
 * @property {number[]} channels
 * @property {number | null} people
 * @property {boolean} join
 * @property {boolean} keep_audio
 * @property {boolean} roles
 *
 * @typedef {{label: string, channels: number | null, default: boolean}} Device
 *
 * @typedef {object} Fields What one kind of meeting asks for.
 * @property {HTMLElement} element
 * @property {() => Partial<Setup>} read Throws if they do not fit together.
 * @property {(devices: Device[]) => void} [offer]
 * @property {() => void} [leave] Another kind has been chosen.
 */

/** @type {{kind: Kind, word: string, picture: Icon}[]} */
const KINDS = [
  { kind: "phones", word: "Phones", picture: "phone" },
  { kind: "one", word: "One microphone", picture: "microphone" },
  { kind: "headsets", word: "Headsets", picture: "sound" },
];
const PHONES =
  "Each person scans a code on the next screen, types a name, and lays their phone in front of them.";

/** @param {Setup} setup */
export function newMeeting(setup) {
  const last = (/** @type {Kind} */ kind) => (setup.kind === kind ? setup : {});
  /** @type {Record<Kind, Fields>} */
  const fields = {
    phones: { element: html("p", { class: "note" }, PHONES), read: () => ({}) },
    one: oneMicrophone(last("one")),
    headsets: headsets(last("headsets")),
  };
  const title = textInput({ value: setup.title, placeholder: "Live meeting" });
  const roles = tick("Estimate roles", setup.roles);
  const keepAudio = tick("Store the audio", setup.keep_audio);
  const start = html("button", { class: "primary" }, "Open the meeting");
  const next = html("p", { class: "note" });
  let chosen = setup.kind;

  /** @param {Kind} kind */
  function choose(kind) {
    fields[chosen].leave?.();
    chosen = kind;
    for (const each of KINDS) fields[each.kind].element.hidden = each.kind !== kind;
    const { offer } = fields[kind];
    if (offer) ask("GET", "room/devices").then(offer, () => offer([]));
  }

  async function open() {
    const common = {
      title: title.value.trim(),
      roles: roles.input.checked,
      keep_audio: keepAudio.input.checked,
    };
    await ask("POST", "room/meeting", {
      body: { kind: chosen, ...common, ...fields[chosen].read() },
    });
    location.assign(link(""));
  }

  const kinds = KINDS.map(({ kind, word, picture }) => {
    const change = () => choose(kind);
    const radio = html("input", { type: "radio", name: "kind", checked: kind === chosen, change });
    return html("label", {}, radio, icon(picture), word);
  });
  const content = [
    html("div", { class: "kinds", role: "radiogroup", "aria-label": "Microphones" }, ...kinds),
    ...KINDS.map(({ kind }) => fields[kind].element),
    field("Title", title),
    html("div", { class: "ticks" }, roles.label, keepAudio.label),
  ];
  choose(chosen);
  return {
    element: panel("new-meeting", "New meeting", null, form(open, content, [start, next])),
    /** @param {boolean} busy Whether another meeting is going on. */
    block(busy) {
      start.disabled = busy;
      next.textContent = busy
        ? "End the current meeting first."
        : "Nothing counts until you press Start there.";
    },
  };
}
