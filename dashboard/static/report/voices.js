/** A few seconds of each voice on a shared microphone, so that the reader can name them. */

import { lengthOf, without } from "../meeting/stretches.js";
import { html } from "../parts/dom.js";
import { nameOf, panel } from "../parts/marks.js";
import { withCode } from "./pieces.js";

/** @import { Meeting } from "../meeting/meeting.js" */
/** @import { Person } from "../meeting/person.js" */
/** @import { Listening } from "./listening.js" */

const SAMPLES = 2; // for each voice, since one may have been given to the wrong person
const LONGEST = 6; // seconds
const HOW =
  'To name them, run `srr rename DIR "Speaker 1=Ana"` on this meeting\'s folder, or use Rename in `srr room`. Giving two voices one name merges them.';

/**
 * @param {Meeting} meeting
 * @param {Listening} listening
 */
export function voices(meeting, listening) {
  const items = meeting.members
    .filter((person) => person.shared && person.turns.length)
    .map((person) => {
      const buttons = samplesOf(meeting, person).map((sample) =>
        listening.button(sample, `, ${person.name}`),
      );
      const none = !buttons.length && html("span", { class: "note" }, "Never spoke alone");
      return html("li", {}, nameOf(person), html("div", {}, ...buttons, none));
    });
  const how = html("p", { class: "note" }, ...withCode(HOW));
  const note = "A few seconds of each voice, speaking alone.";
  return panel("voices", "Who is who", note, listening.element, html("ul", {}, ...items), how);
}

/**
 * The starts of someone's longest stretches of speech that nobody overlaps.
 * @param {Meeting} meeting
 * @param {Person} person
 */
function samplesOf({ people }, person) {
  return people
    .filter((other) => other !== person)
    .reduce((alone, other) => without(alone, other.turns), person.turns)
    .toSorted((a, b) => lengthOf(b) - lengthOf(a))
    .slice(0, SAMPLES)
    .map(({ start, end }) => ({ start, end: Math.min(end, start + LONGEST) }))
    .sort((a, b) => a.start - b.start);
}
