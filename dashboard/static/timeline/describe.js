/** What the timeline shows at one time, in words: for the pointer and for screen readers. */

import { ABSENCE_WORDS } from "../meeting/person.js";
import { LOOK } from "../meeting/roles.js";
import { stretchAt } from "../meeting/stretches.js";
import { html } from "../parts/dom.js";
import { nameOf, roleName } from "../parts/marks.js";
import { clock, duration, isolated, sureness } from "../parts/words.js";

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
    turn: person.turnAt(t),
    hasRole: roles && !absence,
    label: roles && absence !== "excluded" ? stretchAt(person.labels, t)?.role : undefined,
  };
}

/**
 * Everyone at one time, as a sentence each. The roles are those that the cards show.
 * @param {Scene} scene
 * @param {number} t
 */
export function spoken(scene, t) {
  const sentences = scene.meeting.people.map((person) => {
    const { absence, turn, hasRole, label } = factsAt(scene, person, t);
    const estimate = hasRole ? person.estimateAt(t) : undefined;
    const facts = [
      absence ?? (turn ? "speaking" : "not speaking"),
      estimate?.role && `${estimate.unsure ? "perhaps " : ""}${LOOK[estimate.role].word}`,
      label && `labelled ${LOOK[label].word}`,
    ];
    return `${isolated(person.name)}: ${facts.filter(Boolean).join(", ")}.`;
  });
  return [`${clock(t)}.`, ...sentences].join(" ");
}

/**
 * The content of the tooltip over one person's lane. The role is that of the mark there.
 * @param {Scene} scene
 * @param {Person} person
 * @param {number} t
 */
export function tooltip(scene, person, t) {
  const { absence, turn, hasRole, label } = factsAt(scene, person, t);
  const estimate = hasRole ? stretchAt(person.estimates, t) : undefined;
  const length = turn && duration(Math.max(turn.end - turn.start, 1));
  const talk = turn
    ? `Speaking, in a turn of ${length}${turn.ongoing ? " so far" : ""}`
    : "Not speaking";
  return [
    html("p", { class: "tooltip-head" }, nameOf(person), html("span", {}, clock(t))),
    estimate?.role &&
      html("p", {}, roleName(estimate.role, estimate.unsure), ` ${sureness(estimate)}`),
    estimate?.evidence[0] && html("p", {}, `At ${clock(estimate.t)}: ${estimate.evidence[0]}`),
    html("p", {}, absence ?? talk),
    label && html("p", {}, "Reference: ", roleName(label)),
  ];
}
