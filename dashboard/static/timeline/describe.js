/** What the timeline shows at one time, in words: for the pointer and for screen readers. */

import { ABSENCE_WORDS } from "../meeting/person.js";
import { LOOK } from "../meeting/roles.js";
import { stretchAt } from "../meeting/stretches.js";
import { html } from "../parts/dom.js";
import { nameOf, roleName } from "../parts/marks.js";
import { clock, duration, sureness } from "../parts/words.js";

/** @import { Scene } from "../meeting/meeting.js" */
/** @import { Person } from "../meeting/person.js" */

/**
 * @param {Scene} scene
 * @param {Person} person
 * @param {number} t
 */
function factsAt({ roles }, person, t) {
  const absence = person.absenceAt(t);
  return {
    absence: absence && ABSENCE_WORDS[absence],
    turn: stretchAt(person.turns, t),
    estimate: roles && !absence ? stretchAt(person.estimates, t) : undefined,
    label: roles ? stretchAt(person.labels, t)?.role : undefined,
  };
}

/**
 * Everyone at one time, as a sentence each.
 * @param {Scene} scene
 * @param {number} t
 */
export function spoken(scene, t) {
  const sentences = scene.meeting.people.map((person) => {
    const { absence, turn, estimate, label } = factsAt(scene, person, t);
    const facts = [
      absence ?? (turn ? "speaking" : "not speaking"),
      estimate?.role && `${estimate.unsure ? "perhaps " : ""}${LOOK[estimate.role].word}`,
      label && `labelled ${LOOK[label].word}`,
    ];
    return `${person.name}: ${facts.filter(Boolean).join(", ")}.`;
  });
  return [`${clock(t)}.`, ...sentences].join(" ");
}

/**
 * The content of the tooltip over one person's lane.
 * @param {Scene} scene
 * @param {Person} person
 * @param {number} t
 */
export function tooltip(scene, person, t) {
  const { absence, turn, estimate, label } = factsAt(scene, person, t);
  const talk = turn
    ? `Speaking, in a turn of ${duration(Math.max(turn.end - turn.start, 1))}`
    : "Not speaking";
  return [
    html("p", { class: "tooltip-head" }, nameOf(person), html("span", {}, clock(t))),
    estimate?.role &&
      html("p", {}, roleName(estimate.role, estimate.unsure), ` ${sureness(estimate)}`),
    estimate?.evidence[0] && html("p", {}, estimate.evidence[0]),
    html("p", {}, absence ?? talk),
    label && html("p", {}, "Reference: ", roleName(label)),
  ];
}
