/** The prompts above the cards: the server's about talk, and warnings about microphones. */

import { html, refresh } from "../parts/dom.js";
import { icon } from "../parts/marks.js";
import { listed, namesOf, roughly } from "../parts/words.js";
import { warnings } from "./warnings.js";

/** @import { Prompt } from "../meeting/events.js" */
/** @import { Session } from "./session.js" */

/**
 * @typedef {object} Cause One reason to say something. Those with the same `topic` share a line.
 * @property {number | null | undefined} seq The event behind it, by which it stays dismissed.
 * @property {string} participant Empty if it is about nobody.
 * @property {string} topic The kind of prompt, or the words of a warning.
 * @property {number} [since] When a monologue or a silence began.
 */

/** @param {Session} session */
export function prompts(session) {
  const element = html("div", { class: "prompts", role: "status", "aria-label": "Prompts" });
  const store = `dismissed ${session.room.meeting}`;
  const dismissed = new Set(sessionStorage.getItem(store)?.split("\n"));
  const keyOf = (/** @type {Cause} */ { seq, participant }) => `${seq} ${participant}`;

  /** @param {Cause[]} causes */
  function pill(causes) {
    const click = () => {
      for (const cause of causes) dismissed.add(keyOf(cause));
      sessionStorage.setItem(store, [...dismissed].join("\n"));
      update();
    };
    const warning = causes[0].since === undefined;
    return html(
      "p",
      { class: "prompt", "data-warning": warning },
      icon(warning ? "warning" : "clock"),
      html("span", {}, inWords(causes, session)),
      html("button", { class: "bare", "aria-label": "Dismiss", click }, icon("close")),
    );
  }

  function update() {
    const { meeting, hearing, shared, at } = session;
    const talk = hearing && !shared && at === null ? meeting.prompts.map(causeOf) : [];
    const due = [...warnings(session), ...talk].filter((cause) => !dismissed.has(keyOf(cause)));
    const lines = [...Map.groupBy(due, ({ topic }) => topic).values()];
    const inputs = [...due.map(keyOf), ...lines.map((causes) => inWords(causes, session))];
    refresh(element, inputs, () => lines.map(pill));
  }

  return { element, update };
}

/**
 * @param {Prompt} prompt
 * @returns {Cause}
 */
function causeOf({ seq, participant, kind, since }) {
  return { seq, participant, topic: kind, since };
}

/**
 * @param {Cause[]} causes
 * @param {Session} session
 */
function inWords(causes, { meeting }) {
  const [{ topic, since }] = causes;
  const who = listed(namesOf(meeting.named(causes.map(({ participant }) => participant))));
  if (since === undefined) return who ? `${who}: ${topic}` : topic;
  const time = roughly(meeting.now - Math.max(...causes.map((cause) => cause.since ?? 0)));
  if (topic === "monologue") return `${who} has held the floor for ${time}.`;
  return causes.length === 1
    ? `${who} has not spoken for ${time}.`
    : `${who} have not spoken for ${time} or more.`;
}
