/** The host's People dialog: names, who is left out, and voices that are one person. */

import { fill, html } from "../parts/dom.js";
import { dialog } from "./dialog.js";

/** @import { Meeting } from "../meeting/meeting.js" */
/** @import { Person } from "../meeting/person.js" */
/** @import { Send } from "./controls.js" */

const MAX_NAME = 80; // as in streamer/settings

/**
 * Only what was changed in it is sent.
 * @param {Meeting} meeting
 * @param {Send} send
 */
export function peopleDialog(meeting, send) {
  /** @type {ReturnType<typeof personRow>[]} */
  let rows = [];
  const list = html("div", { class: "roster" });
  const { element, update } = dialog("People", "Save", save, list);

  function save() {
    for (const row of rows) row.save();
    // A voice that is merged away stands for the one that it went to.
    const into = new Map(rows.map(({ id }) => [id, id]));
    for (const { id, sameAs } of rows.filter((row) => row.sameAs.value)) {
      const [participant, kept] = [into.get(id), into.get(sameAs.value)];
      if (!participant || !kept || participant === kept) continue;
      send({ type: "merge", participant, into: kept });
      for (const [voice, owner] of into) if (owner === participant) into.set(voice, kept);
    }
  }

  function open() {
    rows = meeting.members.map((person) => personRow(meeting, person, send));
    fill(list, ...rows.map((row) => row.element));
    element.showModal();
  }

  return { element, update, open };
}

/**
 * @param {Meeting} meeting
 * @param {Person} person
 * @param {Send} send
 */
function personRow(meeting, person, send) {
  const participant = person.id;
  const name = html("input", {
    "aria-label": `Name of ${participant}`,
    value: person.givenName,
    required: true,
    maxlength: MAX_NAME,
    dir: "auto",
    autocomplete: "off",
  });
  const out = html("input", {
    type: "checkbox",
    "aria-label": `Leave out ${participant}`,
    checked: person.microphone?.code === "excluded",
  });
  const others = meeting.members.filter((other) => other.shared && other !== person);
  const sameAs = html(
    "select",
    { "aria-label": `Merge ${participant} with` },
    html("option", { value: "" }, "A person of their own"),
    ...others.map(({ id, name }) => html("option", { value: id }, `The same person as ${name}`)),
  );
  return {
    id: participant,
    sameAs,
    element: html(
      "div",
      {},
      html("span", { class: "name" }, participant),
      name,
      html("label", {}, out, "Leave out"),
      person.shared && others.length > 0 && sameAs,
    ),
    save() {
      if (name.value !== name.defaultValue) send({ type: "rename", participant, name: name.value });
      if (out.checked !== out.defaultChecked)
        send({ type: "exclude", participant, excluded: out.checked });
    },
  };
}
