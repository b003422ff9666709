/** The middle of a card: the role and its reasons, or what stands in their place. */

import { ABSENCE_WORDS } from "../meeting/person.js";
import { LOOK, ROLES } from "../meeting/roles.js";
import { html } from "./dom.js";
import { glyph, icon } from "./marks.js";
import { capitalised, percent, sureness, unbroken } from "./words.js";

/** @import { PersonRole } from "../meeting/events.js" */
/** @import { Absence, Person } from "../meeting/person.js" */
/** @import { Child } from "./dom.js" */

const GLOSS = {
  unheard: "No usable sound comes in",
  noisy: "Noise covers their voice",
  excluded: "Nothing is counted",
  absent: "Nothing is counted",
};
/** @type {Record<string, [word: string, gloss: string] | undefined>} */
const SOUND_TROUBLE = {
  clipping: ["Too loud", "Turn its gain down"],
  duplicated: ["Duplicate", "A copy of another channel"],
  unheard: [ABSENCE_WORDS.unheard, GLOSS.unheard],
  noisy: [ABSENCE_WORDS.noisy, GLOSS.noisy],
  faint: ["Too faint", "Turn its gain up"],
  hiss: ["No voice", "Only hiss or silence comes in"],
};

/**
 * @param {Child} mark
 * @param {string} word
 * @param {...Child} gloss
 */
export function headline(mark, word, ...gloss) {
  const text = html(
    "div",
    {},
    html("strong", {}, word),
    html("span", { class: "gloss" }, ...gloss),
  );
  return html("div", { class: "headline" }, mark, text);
}

/**
 * What the sound check has found wrong with someone's microphone.
 * @param {Person} person
 */
export function soundTrouble({ microphone, check }) {
  return SOUND_TROUBLE[microphone?.code ?? ""] ?? SOUND_TROUBLE[check?.code ?? ""];
}

/**
 * @param {Person} person
 * @param {number | null | undefined} learnt How far their voice is learnt, on a shared microphone.
 * @param {boolean} next It is their turn to speak to a shared microphone.
 */
export function soundCheck({ check }, learnt, next) {
  if (learnt == null) {
    return check
      ? headline(icon("tick"), "Heard", "This microphone works")
      : headline(icon("microphone"), "Sound check", "Say a few words");
  }
  if (learnt >= 1) return headline(icon("tick"), "Voice learnt", "Ready for the meeting");
  const dial = html("span", { class: "dial", "--share": learnt });
  if (learnt > 0) return headline(dial, "Learning", `${percent(learnt)}: keep talking`);
  return next
    ? headline(dial, "Your turn", "Talk alone for ten seconds")
    : headline(icon("clock"), "Waiting", "One voice at a time, in order");
}

/**
 * @param {Absence} absence
 * @param {string} [gloss]
 */
export function absent(absence, gloss = GLOSS[absence]) {
  return headline(icon(absence), ABSENCE_WORDS[absence], gloss);
}

/** @param {number} share */
export function recentShare(share) {
  const dial = html("span", { class: "dial", "--share": share });
  return headline(dial, percent(share), "of recent talk");
}

/**
 * @param {(PersonRole & {unsure: boolean}) | undefined} estimate
 * @param {boolean} over No update will come.
 */
export function judged(estimate, over) {
  if (!estimate) {
    return over
      ? [headline(icon("clock"), "No role", "Too short for an update")]
      : [headline(icon("clock"), "No role yet", "Waiting for the first update")];
  }
  const { role, p, status, unsure, evidence } = estimate;
  if (!role || !p) {
    const why = ABSENCE_WORDS[status === "excluded" || status === "absent" ? status : "unheard"];
    return [headline(icon("clock"), "No role", `${why} for part of this update`)];
  }
  const [, second] = ROLES.toSorted((a, b) => p[b] - p[a]);
  const doubt = unsure && html("span", { class: "doubt" }, `, or ${LOOK[second].word}`);
  const word = `${LOOK[role].word}${unsure ? "?" : ""}`;
  return [
    headline(glyph(role, unsure), word, sureness(estimate), doubt),
    html(
      "ul",
      { class: "evidence", "aria-label": "Why", title: evidence.join("\n") },
      ...evidence.map((reason) => html("li", {}, unbroken(capitalised(reason)))),
    ),
  ];
}
