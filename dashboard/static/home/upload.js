/** Analysing a recording: sending its files, showing the plan, and following the progress. */

import { sum } from "../meeting/lists.js";
import { fill, html } from "../parts/dom.js";
import { panel } from "../parts/marks.js";
import { counted, duration } from "../parts/words.js";
import { dropZone } from "./dropping.js";
import { button, field, form, peopleInput, Trouble, textInput, tick } from "./forms.js";
import { reportLink } from "./past.js";
import { ask, encoded, pause, put } from "./requests.js";

/** @import { Picked } from "./dropping.js" */

/**
 * @typedef {object} Upload
 * @property {string} id
 * @property {"receiving" | "planned" | "analysing" | "done" | "failed"} state
 * @property {string[]} plan
 * @property {string[]} people
 * @property {number | null} duration
 * @property {number} done
 * @property {string | null} meeting
 * @property {string | null} error
 */

const POLL_MS = 400;

/** @param {() => void} analysed Told when there is a new meeting. */
export function uploadPanel(analysed) {
  const trouble = new Trouble();
  const finished = html("div", { class: "tools", role: "status" });
  const zone = dropZone((files) => attempt((signal) => send(files, signal)));
  const stage = html("div", { class: "stage" }, zone);
  /** The upload in hand, on the server. */
  let path = "";
  let cancelling = new AbortController();

  /** Back to the drop zone. The server deletes its copy of the files. */
  function reset() {
    cancelling.abort();
    if (path) ask("DELETE", path).catch(() => {});
    path = "";
    fill(stage, zone);
  }

  /** @param {(signal: AbortSignal) => Promise<void>} work If it fails, the panel starts over. */
  async function attempt(work) {
    cancelling = new AbortController();
    const { signal } = cancelling;
    trouble.say("");
    fill(finished);
    await work(signal).catch((error) => {
      if (signal.aborted) return;
      reset();
      trouble.say(error.message);
    });
  }

  /** @param {string} text */
  function progress(text) {
    const bar = html("progress", { "aria-label": text });
    fill(stage, html("p", { role: "status" }, text), bar, html("div", {}, button("Cancel", reset)));
    return bar;
  }

  /**
   * @param {Promise<Picked[]>} picked
   * @param {AbortSignal} signal
   */
  async function send(picked, signal) {
    const files = (await picked).filter(({ file }) => !file.name.startsWith("."));
    if (!files.length) throw new Error("There are no files in that.");
    const bar = progress(`Copying ${counted(files.length, "file")}…`);
    bar.max = sum(files, ({ file }) => file.size) || 1;
    path = `room/uploads/${(await ask("POST", "room/uploads")).id}`;
    let before = 0;
    for (const { path: name, file } of files) {
      const sent = (/** @type {number} */ bytes) => Object.assign(bar, { value: before + bytes });
      await put(`${path}/files/${encoded(name)}`, file, sent, signal);
      before += file.size;
    }
    await plan({}, signal);
  }

  /**
   * @param {{people?: number}} options
   * @param {AbortSignal} signal
   */
  async function plan(options, signal) {
    progress("Finding who is on which track…");
    /** @type {Upload} */
    const upload = await ask("POST", `${path}/plan`, { body: options });
    signal.throwIfAborted();
    fill(stage, planForm(upload, options));
  }

  /**
   * @param {Upload} upload
   * @param {{people?: number}} options Those with which it was planned.
   */
  function planForm({ plan: lines, people, duration: length }, options) {
    const title = textInput({ placeholder: "From the files' names" });
    const count = peopleInput(options.people);
    const keepAudio = tick("Store the audio, so that the report can play it", false);
    const rows = people.map((name, i) => ({
      input: textInput({ value: name, required: true, "aria-label": `Name of speaker ${i + 1}` }),
      out: tick("Leave out", false, { "aria-label": `Leave out speaker ${i + 1}` }),
    }));
    const nameIn = (/** @type {(typeof rows)[number]} */ row) => row.input.value.trim();

    async function start() {
      const names = rows.map(nameIn);
      const body = {
        title: title.value.trim() || undefined,
        people: count.valueAsNumber || undefined,
        names: names.some((name, i) => name !== people[i]) ? names : undefined,
        keep_audio: keepAudio.input.checked,
        exclude: rows.filter(({ out }) => out.input.checked).map(nameIn),
      };
      await ask("POST", `${path}/plan`, { body });
      await ask("POST", `${path}/analyse`);
      attempt(follow);
    }

    const seats = rows.map(({ input, out }) => html("li", {}, input, out.label));
    const content = [
      html(
        "ul",
        { class: "plan", "aria-label": "Plan" },
        ...lines.map((line) => html("li", {}, line)),
      ),
      rows.length > 0 && html("ol", { class: "speakers" }, ...seats),
      !rows.length && field("How many people", count),
      field("Title", title),
      keepAudio.label,
    ];
    const go = html(
      "button",
      { class: "primary" },
      length ? `Analyse ${duration(length)}` : "Analyse",
    );
    return form(start, content, [go, button("Cancel", reset)]);
  }

  /** @param {AbortSignal} signal */
  async function follow(signal) {
    const bar = progress("Analysing…");
    for (;;) {
      /** @type {Upload} */
      const { state, error, meeting, done, duration: length } = await ask("GET", path);
      signal.throwIfAborted();
      if (state === "failed") throw new Error(error ?? "The analysis failed.");
      if (meeting && state === "done") {
        reset();
        fill(
          finished,
          html("p", {}, "Analysed."),
          reportLink(meeting, "Open the report", "button primary"),
        );
        return analysed();
      }
      if (length) bar.value = done / length;
      await pause(POLL_MS);
    }
  }

  return panel("upload", "Analyse a recording", null, finished, trouble.element, stage);
}
