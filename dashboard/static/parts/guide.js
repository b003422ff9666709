/** The roles in plain words, and where the estimates come from. */

import { LOOK, ROLES } from "../meeting/roles.js";
import { html } from "./dom.js";
import { panel, roleName } from "./marks.js";
import { capitalised, duration, listed } from "./words.js";

/** @import { Meeting } from "../meeting/meeting.js" */

const SIMULATED = "A simulated meeting: the voices are synthetic, and nobody here is real.";
const ONE_MICROPHONE =
  "People who share one microphone are told apart by voice, which is less sure than headsets.";

/**
 * What a reader must know before anything else.
 * @param {Meeting} meeting
 */
export function caveats({ mode, notices, people }) {
  const seen = notices.some(({ code }) => code === "trained_on");
  return [
    mode === "simulated" && SIMULATED,
    people.some((person) => person.shared) && ONE_MICROPHONE,
    seen && "The model was trained on this meeting, which flatters it.",
  ];
}

export function roleGuide() {
  const entries = ROLES.map((role) =>
    html(
      "div",
      { "data-role": role },
      html("dt", {}, roleName(role)),
      html("dd", {}, LOOK[role].meaning),
    ),
  );
  const note = "A role is what someone is doing for a moment, not who they are.";
  return panel("guide", "The four roles", note, html("dl", {}, ...entries));
}

/**
 * What the estimates rest on, in one meeting or across several.
 * @param {Meeting[]} meetings
 */
export function about(meetings) {
  /** @type {Map<string, Set<string>>} */
  const facts = new Map();
  for (const [term, text] of meetings.flatMap(factsOf)) {
    facts.set(term, (facts.get(term) ?? new Set()).add(text));
  }
  const entries = [...facts].map(([term, texts]) =>
    html(
      "div",
      {},
      html("dt", {}, term),
      ...[...texts].map((text) => html("dd", {}, ...withCommands(text))),
    ),
  );
  const note = "These are estimates. They are not for appraising or grading people.";
  return panel("about", "About this analysis", note, html("dl", {}, ...entries));
}

/**
 * A message, with each `srr …` in it set as code.
 * @param {string} text
 */
function withCommands(text) {
  return text.split(/`(srr [^`]+)`/).map((part, i) => (i % 2 ? html("code", {}, part) : part));
}

/** @param {Meeting} meeting */
function factsOf({ model, settings, mode, notices, ended }) {
  const every = `Every ${duration(settings.hop)}, from the last ${settings.window} s.`;
  const moment = model?.describes === "middle" ? "the middle of that time" : "its latest part";
  const facts = model
    ? [
        ["Model", model.name],
        ["Cues", `${capitalised(listed(model.cues))}. Never the words that are said.`],
        ["Labels", model.labels],
        ["Training", model.trained_on],
        ["Updates", `${every} A role describes ${moment}.`],
      ]
    : [
        ["Roles", "Off. Only who speaks when is counted. No role is estimated or stored."],
        ["Updates", every],
      ];
  if (mode === "simulated") facts.push(["Simulated", SIMULATED]);
  // What a live source says is advice on setting it up, of no use once the meeting is over.
  const codes = mode === "live" && ended ? ["trained_on"] : ["trained_on", "source"];
  const remarks = notices.filter(({ code }) => codes.includes(code));
  return [...facts, ...remarks.map(({ message }) => ["Note", message])];
}
