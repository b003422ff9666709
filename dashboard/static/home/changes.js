/** The dialogs that change a past meeting: renaming its people, and deleting it. */

import { folded } from "../meeting/names.js";
import { html, write } from "../parts/dom.js";
import { isolated, listed, namesOf } from "../parts/words.js";
import { confirmed, field, textInput } from "./forms.js";
import { ask } from "./requests.js";

/** @import { PastMeeting } from "./past.js" */

/**
 * @param {string} path The meeting's, on the server.
 * @param {PastMeeting} meeting
 * @param {(words: string) => void} done Told what has changed.
 */
export function askToRename(path, { people }, done) {
  const inputs = people.map(({ name }) => textInput({ value: name, required: true, input: warn }));
  const save = html("button", { class: "primary" }, "Save");
  const usual = "Giving two people one name merges them.";
  const note = html("p", { class: "note", role: "status" }, usual);

  function warn() {
    const typed = inputs.map(({ value }) => folded(value));
    const isNew = (/** @type {number} */ i) => typed[i] !== folded(people[i].name);
    const merged = people.filter((_, i) =>
      typed.some((name, j) => name && i !== j && name === typed[i] && (isNew(i) || isNew(j))),
    );
    write(
      note,
      merged.length ? `This merges ${listed(namesOf(merged))}, and cannot be undone here.` : usual,
    );
    write(save, merged.length ? "Merge and save" : "Save");
  }

  const fields = people.map(({ name }, i) => field(html("bdi", {}, name), inputs[i]));
  confirmed("Rename people", [...fields, note], save, async () => {
    const body = Object.fromEntries(people.map(({ id }, i) => [id, inputs[i].value]));
    const { changes } = await ask("POST", `${path}/names`, { body });
    done(changes.join(" "));
  });
}

/**
 * @param {string} path The meeting's, on the server.
 * @param {PastMeeting} meeting
 * @param {(words: string) => void} done Told what has changed.
 */
export function askToDelete(path, { id, title }, done) {
  const what = `The record, report, tables and any stored audio of ${isolated(title)} are deleted for good.`;
  const confirm = html("button", { class: "primary danger" }, "Delete");
  confirmed("Delete this meeting?", [html("p", {}, what)], confirm, async () => {
    const { remaining } = await ask("DELETE", path);
    const rest = ` Its folder, ${id}, still holds what may be your own work: ${listed(remaining)}.`;
    done(`${isolated(title)} is deleted.${remaining.length ? rest : ""}`);
  });
}
