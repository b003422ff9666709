/** The figures at the foot of a card. */

import { clamp } from "../meeting/lists.js";
import { evenShare } from "../meeting/presence.js";
import { shareOfTalk, talkSoFar, windowAt } from "../meeting/totals.js";
import { html } from "../parts/dom.js";
import { absenceNote, row, shareBar } from "../parts/marks.js";
import { clock } from "../parts/words.js";

/** @import { Talk } from "../meeting/events.js" */
/** @import { Scene } from "../meeting/meeting.js" */
/** @import { Person } from "../meeting/person.js" */

const UNUSUAL = 0.5; // standard deviations
const FAR = 1.5; // the end of the scale
const VOICE = /** @type {const} */ ([
  ["pitch", "Pitch", "lower", "higher"],
  ["loudness", "Loudness", "softer", "louder"],
  ["pace", "Pace", "slower", "faster"],
]);

/**
 * The figures as of the scene's moment. There are none for someone who is left out or was never heard.
 * @param {Scene} scene
 * @param {Person} person
 */
export function figures({ meeting, t }, person) {
  const absence = person.absenceAt(t);
  const soFar = talkSoFar(meeting, person, t);
  if (absence === "excluded" || soFar.uncounted) return [];
  const recent = windowAt(meeting, t);
  const now = absence
    ? absenceNote(absence)
    : shareBar(shareOfTalk(meeting, person, [recent]), evenShare(meeting, person, recent));
  const shares = html(
    "dl",
    { class: "shares" },
    row("Talk now", now),
    row("Overall", shareBar(soFar.share, soFar.even)),
  );
  const counts = html(
    "dl",
    { class: "counts" },
    row("Longest monologue", clock(Math.round(soFar.longestMonologue))),
    row("Overlaps started", String(soFar.overlaps)),
  );
  const update = person.estimateAt(t);
  return person.isOther ? [shares] : [shares, counts, update && voice(update.talk)];
}

/**
 * Pitch, loudness and pace against this person's own usual. A timeline has none of them.
 * @param {Talk} talk
 */
function voice(talk) {
  if (VOICE.every(([measure]) => talk[measure] === null)) return null;
  const cells = VOICE.map(([measure, term, below, above]) => {
    const z = talk[measure];
    const word = z === null ? "unknown" : Math.abs(z) < UNUSUAL ? "usual" : z < 0 ? below : above;
    const scale = html("span", {
      class: "scale",
      "data-known": z !== null,
      "--z": clamp((z ?? 0) / FAR, -1, 1),
    });
    return row(term, scale, word);
  });
  return html("dl", { class: "voice", title: "Against this person’s own usual" }, ...cells);
}
