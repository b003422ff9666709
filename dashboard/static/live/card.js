/** One person: whether they speak and in what role first, the detail below. */

import { clamp } from "../meeting/lists.js";
import { ABSENCE_WORDS } from "../meeting/person.js";
import { LOOK, ROLES } from "../meeting/roles.js";
import { startedBy, stretchAt } from "../meeting/stretches.js";
import { html, refresh, set, write } from "../parts/dom.js";
import { glyph, icon, nameOf } from "../parts/marks.js";
import { capitalised, percent, roughly, sureness, unbroken } from "../parts/words.js";
import { figures } from "./figures.js";

/** @import { Notice } from "../meeting/events.js" */
/** @import { Scene } from "../meeting/meeting.js" */
/** @import { Absence, Estimate, Person } from "../meeting/person.js" */
/** @import { Child } from "../parts/dom.js" */
/** @import { Session } from "./session.js" */

const QUIETEST_DB = -60;
const NO_SOUND = "No usable sound comes in";
/** @type {Record<string, [word: string, gloss: string] | undefined>} */
const SOUND_TROUBLE = {
  clipping: ["Too loud", "Turn its gain down"],
  duplicated: ["Duplicate", "A copy of another channel"],
  unheard: [ABSENCE_WORDS.unheard, NO_SOUND],
};

/** @param {Person} person */
export function card(person) {
  const name = html("h3");
  const formalRole =
    person.formalRole && html("small", { title: "Formal role" }, person.formalRole);
  const activity = html("span", { class: "activity" });
  const meter = html(
    "span",
    { class: "meter", "aria-hidden": "true" },
    ...[1, 2, 3, 4].map(() => html("i")),
  );
  const verdict = html("div", { class: "verdict" });
  const detail = html("div", { class: "detail" });
  const head = html("div", { class: "card-head" }, name, activity, meter);
  const element = html("li", { class: "card", "data-person": person.id }, head, verdict, detail);
  /** @type {Notice | undefined | null} Their microphone's state when they last spoke, if they have. */
  let spokeWith = null;

  return {
    element,
    /**
     * @param {Scene} scene
     * @param {Session} session
     */
    update(scene, session) {
      const { state } = session.room;
      const level = scene.following && session.hearing ? scene.levels.get(person.id) : undefined;
      const absence = person.absenceAt(scene.t);
      const speaking = !absence && (scene.following ? isSpeaking(level) : spokeAt(scene, person));
      const estimate = person.estimateAt(scene.t);
      const given = scene.roles && !absence ? estimate : undefined;
      if (speaking) spokeWith = person.microphone;
      const checked = state === "lobby" && spokeWith === person.microphone;
      const trouble = state === "lobby" ? SOUND_TROUBLE[person.microphone?.code ?? ""] : undefined;

      set(element, {
        "data-speaking": speaking,
        "data-role": given?.role,
        "data-unsure": given?.unsure,
        "data-absent": absence,
        "data-trouble": Boolean(trouble),
      });
      set(verdict, { title: given?.role && LOOK[given.role].meaning });
      const loudness =
        level?.level == null ? Number(speaking) * 0.7 : 1 - level.level / QUIETEST_DB;
      set(meter, { "--level": clamp(loudness * 1.25, 0, 1).toFixed(2) });
      refresh(name, [person.name, person.knownByEnd], () => [nameOf(person), formalRole]);
      write(
        activity,
        speaking ? "Speaking" : state === "lobby" || absence ? "" : lastSpoke(scene, person),
      );
      const inputs = [estimate, absence, scene.roles, state, scene.following, scene.meeting.ended];
      refresh(verdict, [...inputs, checked, trouble], () => {
        if (trouble) return [headline(icon("warning"), ...trouble)];
        if (absence) return absent(absence, scene.following && state === "paused");
        return state === "lobby" ? soundCheck(checked) : judged(estimate, scene);
      });
      refresh(detail, inputs, () => figures(scene, person));
    },
  };
}

/** @param {{speaking: boolean, since: number | null} | undefined} level */
function isSpeaking(level) {
  return level !== undefined && (level.speaking || level.since !== null); // lit through short pauses
}

/**
 * @param {Scene} scene
 * @param {Person} person
 */
function spokeAt({ t, levels }, person) {
  return Boolean(stretchAt(person.turns, t)) || t >= (levels.get(person.id)?.since ?? Infinity);
}

/**
 * @param {Scene} scene
 * @param {Person} person
 */
function lastSpoke(scene, person) {
  const turn = startedBy(person.turns, scene.t);
  if (spokeAt(scene, person) || (turn && scene.t - turn.end < 5)) return "Just spoke";
  return turn ? `Spoke ${roughly(scene.t - turn.end)} ago` : "Not spoken yet";
}

/**
 * @param {Child} mark
 * @param {string} word
 * @param {...Child} gloss
 */
function headline(mark, word, ...gloss) {
  const text = html(
    "div",
    {},
    html("strong", {}, word),
    html("span", { class: "gloss" }, ...gloss),
  );
  return html("div", { class: "headline" }, mark, text);
}

/**
 * @param {Absence} absence
 * @param {boolean} paused
 */
function absent(absence, paused) {
  const unheard = paused ? "Listening is paused" : NO_SOUND;
  const gloss = absence === "excluded" ? "Nothing is counted" : unheard;
  return [headline(icon(absence), ABSENCE_WORDS[absence], gloss)];
}

/** @param {boolean} checked */
function soundCheck(checked) {
  return [
    checked
      ? headline(icon("tick"), "Heard", "This microphone works")
      : headline(icon("microphone"), "Sound check", "Say a few words"),
  ];
}

/**
 * @param {Estimate | undefined} estimate
 * @param {Scene} scene
 */
function judged(estimate, { roles, meeting }) {
  const missing = roles ? "No role" : "No figures";
  if (!estimate) {
    const gloss = meeting.ended ? "Too short for an update" : "Waiting for the first update";
    return [headline(icon("clock"), `${missing}${meeting.ended ? "" : " yet"}`, gloss)];
  }
  const { role, p, status, unsure, evidence, talk } = estimate;
  if (status === "unheard" || status === "excluded") {
    const gloss = `${ABSENCE_WORDS[status]} for part of this update`;
    return [headline(icon("clock"), missing, gloss)];
  }
  if (!roles || !role || !p) {
    const dial = html("span", { class: "dial", "--share": talk.share });
    return [headline(dial, percent(talk.share), "of recent talk")];
  }
  const [, second] = ROLES.toSorted((a, b) => p[b] - p[a]);
  const doubt = unsure && html("span", { class: "doubt" }, `, or ${LOOK[second].word}`);
  return [
    headline(
      glyph(role, unsure),
      `${LOOK[role].word}${unsure ? "?" : ""}`,
      sureness(estimate),
      doubt,
    ),
    html(
      "ul",
      { class: "evidence", "aria-label": "Why", title: evidence.join("\n") },
      ...evidence.map((reason) => html("li", {}, unbroken(capitalised(reason)))),
    ),
  ];
}
