/** The list of key moments. A click plays one, or shows it on the timeline where there is no audio. */

import { lengthOf } from "../meeting/stretches.js";
import { shareOfTalk } from "../meeting/totals.js";
import { html } from "../parts/dom.js";
import { empty, nameOf, panel, roleName } from "../parts/marks.js";
import { duration, percent } from "../parts/words.js";
import { LEAD_UP } from "./standouts.js";

/** @import { Meeting } from "../meeting/meeting.js" */
/** @import { Listening } from "./listening.js" */
/** @import { Moment } from "./standouts.js" */

/**
 * @param {Meeting} meeting
 * @param {Moment[]} moments
 * @param {Listening} listening
 * @param {boolean} explains Whether this is where the report says why nothing plays.
 */
export function momentList(meeting, moments, listening, explains) {
  const items = moments.map((moment) =>
    html("li", {}, listening.button(moment), inWords(meeting, moment)),
  );
  const note = meeting.model ? "Where people leave the Neutral role." : "The longest monologues.";
  const list = items.length
    ? html("ol", {}, ...items)
    : empty("Nothing stands out in this meeting.");
  return panel(
    "moments",
    "Key moments",
    note,
    explains && items.length > 0 && listening.element,
    list,
  );
}

/**
 * @param {Meeting} meeting
 * @param {Moment} moment
 */
function inWords(meeting, moment) {
  const { person, role, neutralFor } = moment;
  const length = duration(lengthOf(moment));
  const share = percent(shareOfTalk(meeting, person, [moment]));
  const before = neutralFor >= LEAD_UP / 2 ? " Mostly Neutral before." : "";
  const text = role
    ? `For ${length}, with ${share} of the talk.${before}`
    : `A monologue of ${length}.`;
  const title = html("p", { class: "moment-title" }, nameOf(person), role && roleName(role));
  return html("div", {}, title, html("p", { class: "note" }, text));
}
