/** The fields for a meeting on one microphone. */

import { fill, html } from "../parts/dom.js";
import { field, peopleInput, textInput } from "./forms.js";

/** @import { Fields, Setup } from "./new-meeting.js" */

const ABOUT =
  "People are told apart by voice, which is less sure than headsets. On the next screen, each speaks for about ten seconds, in the order of the names.";

/**
 * @param {Partial<Setup>} setup
 * @returns {Fields}
 */
export function oneMicrophone({ device: [saved = ""] = [], names = [], people }) {
  const device = html("select");
  const named = textInput({
    value: names.join(", "),
    placeholder: "Ana, Ben, Chi",
    maxlength: null,
  });
  const count = peopleInput(people);

  /** @type {Fields["offer"] & {}} */
  function offer(devices) {
    const chosen = device.length ? device.value : saved;
    const labels = new Set(["", chosen, ...devices.map(({ label }) => label)]);
    fill(device, ...[...labels].map((value) => new Option(value || "The default input", value)));
    device.value = chosen;
  }

  function read() {
    const names = named.value.split(",").flatMap((name) => name.trim() || []);
    const people = count.valueAsNumber || names.length || null;
    return { device: device.value ? [device.value] : [], names, people };
  }

  offer([]);
  const element = html(
    "div",
    { class: "fields" },
    html("p", { class: "note" }, ABOUT),
    field("Microphone", device),
    html(
      "div",
      { class: "pair" },
      field("Names, if you like", named),
      field("How many people", count),
    ),
  );
  return { element, offer, read };
}
