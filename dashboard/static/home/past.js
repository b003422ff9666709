/** The list of past meetings: search, open, compare, rename, download, delete and resume. */

import { fill, html, set, write } from "../parts/dom.js";
import { empty, nameOf, panel } from "../parts/marks.js";
import { duration, listed, namesOf, unbroken } from "../parts/words.js";
import { dateOf } from "../report/pieces.js";
import { askToDelete, askToRename } from "./changes.js";
import { button, Trouble } from "./forms.js";
import { ask, encoded, link } from "./requests.js";

/** @import { Participant } from "../meeting/events.js" */
/** @import { Child } from "../parts/dom.js" */

/**
 * @typedef {object} PastMeeting As in streamer/room/listing.py.
 * @property {string} id
 * @property {string} title
 * @property {string} started
 * @property {boolean} dated
 * @property {number} length
 * @property {Participant[]} people
 * @property {boolean} ended
 * @property {boolean} running
 * @property {boolean} resumable
 * @property {string | null} problem
 */

const PAGE = 20;
const TYPING_MS = 150;

/** @param {string} id */
function pathOf(id) {
  return `room/meetings/${encoded(id)}`;
}

/**
 * @param {string} id
 * @param {Child} text
 * @param {string} [look] Its class.
 */
export function reportLink(id, text, look) {
  return html(
    "a",
    { class: look, href: link(`${pathOf(id)}/report.html`), target: "_blank" },
    text,
  );
}

export class PastMeetings {
  #search = html("input", {
    type: "search",
    placeholder: "Title or name",
    "aria-label": "Search",
  });
  #compare = html("a", { class: "button primary", target: "_blank", hidden: true });
  #hint = html("p", { class: "note" }, "Tick two or more to compare them.");
  #list = html("ul", { class: "meetings" });
  #none = empty("");
  #more = button("Show more", () => this.load(this.#count + 2 * PAGE), { hidden: true });
  #said = html("p", { class: "said", role: "status" });
  #trouble = new Trouble();
  /** @type {Set<string>} The ids that are ticked, in sight or not. */
  #ticked = new Set();
  #count = PAGE;
  #requests = 0;
  element = panel(
    "past",
    "Past meetings",
    html("div", { class: "tools" }, this.#hint, this.#compare, this.#search),
    this.#said,
    this.#trouble.element,
    this.#list,
    this.#none,
    this.#more,
  );

  constructor() {
    let timer = 0;
    this.#none.hidden = true;
    this.#search.addEventListener("input", () => {
      clearTimeout(timer);
      timer = window.setTimeout(() => this.load(PAGE), TYPING_MS);
    });
  }

  /** Fetch the list again, with so many meetings at most. */
  async load(count = this.#count) {
    const request = ++this.#requests;
    const search = this.#search.value;
    this.#count = count;
    try {
      const query = { count, search };
      /** @type {{meetings: PastMeeting[], more: boolean}} */
      const { meetings, more } = await ask("GET", "room/meetings", { query });
      if (request !== this.#requests) return;
      fill(this.#list, ...meetings.map((meeting) => this.#row(meeting)));
      write(this.#none, search ? "No meeting matches." : "There are no meetings yet.");
      this.#none.hidden = meetings.length > 0;
      this.#more.hidden = !more;
    } catch (error) {
      this.#trouble.say(/** @type {Error} */ (error).message);
    }
  }

  /** @param {PastMeeting} meeting */
  #row(meeting) {
    const { id, title, problem, running, resumable } = meeting;
    const path = pathOf(id);
    const labelled = (/** @type {string} */ verb) => ({ "aria-label": `${verb}: ${title}` });
    const box = html("input", {
      type: "checkbox",
      checked: this.#ticked.has(id),
      disabled: Boolean(problem),
      change: () => this.#tick(id, box.checked),
      ...labelled("Compare"),
    });
    const rename = () => askToRename(path, meeting, (words) => this.#changed(words));
    const remove = () =>
      askToDelete(path, meeting, (words) => {
        this.#tick(id, false);
        this.#changed(words);
      });
    const download = { class: "button", href: link(`${path}/meeting.zip`), download: true };
    const actions = [
      resumable &&
        button("Resume", () => this.#resume(id), { class: "primary", ...labelled("Resume") }),
      !problem && button("Rename", rename, labelled("Rename people")),
      !problem && html("a", { ...download, ...labelled("Download") }, "Download"),
      button("Delete", remove, labelled("Delete")),
    ];
    const name = nameOf({ name: title });
    return html(
      "li",
      {},
      box,
      html(
        "div",
        {},
        problem ? name : reportLink(id, name),
        html("p", { class: "note" }, problem ?? facts(meeting)),
      ),
      html("div", { class: "tools" }, ...(running ? [] : actions)),
    );
  }

  /**
   * @param {string} id
   * @param {boolean} on
   */
  #tick(id, on) {
    if (on) this.#ticked.add(id);
    else this.#ticked.delete(id);
    const { size } = this.#ticked;
    const href = link(
      "room/meetings/comparison.html",
      [...this.#ticked].map((id) => ["id", id]),
    );
    write(set(this.#compare, { href, hidden: size < 2 }), `Compare ${size} meetings`);
    this.#hint.hidden = size >= 2;
  }

  /** @param {string} words */
  #changed(words) {
    write(this.#said, words);
    this.load();
  }

  /** @param {string} id */
  #resume(id) {
    this.#trouble.run(async () => {
      await ask("POST", "room/resume", { body: { id } });
      location.assign(link(""));
    });
  }
}

/** @param {PastMeeting} meeting */
function facts({ started, dated, length, people, ended, running }) {
  const state = running ? "Going on" : !ended && "Cut short";
  const who = people.length ? listed(namesOf(people)) : "Nobody joined";
  return [state, dateOf(new Date(started), dated), unbroken(duration(length)), who]
    .filter(Boolean)
    .join(" · ");
}
