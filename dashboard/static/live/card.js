/** One person: whether they speak and in what role first, the detail below. */

import { LOOK } from "../meeting/roles.js";
import { startedBy } from "../meeting/stretches.js";
import { shareOfTalk, windowAt } from "../meeting/totals.js";
import { html, refresh, set, write } from "../parts/dom.js";
import { icon, nameOf } from "../parts/marks.js";
import { meter, showLevel } from "../parts/meter.js";
import {
  absent,
  headline,
  judged,
  recentShare,
  soundCheck,
  soundTrouble,
} from "../parts/verdict.js";
import { roughly } from "../parts/words.js";
import { figures } from "./figures.js";

/** @import { Scene } from "../meeting/meeting.js" */
/** @import { Person } from "../meeting/person.js" */
/** @import { Session } from "./session.js" */

/** @param {Person} person */
export function card(person) {
  const name = html("h3");
  const formalRole =
    person.formalRole && html("small", { title: "Formal role" }, person.formalRole);
  const activity = html("span", { class: "activity" });
  const light = meter();
  const verdict = html("div", { class: "verdict" });
  const detail = html("div", { class: "detail" });
  const head = html("div", { class: "card-head" }, name, activity, light);
  const element = html("li", { class: "card", "data-person": person.id }, head, verdict, detail);

  return {
    element,
    /**
     * @param {Scene} scene
     * @param {Session} session
     */
    update(scene, session) {
      const { t, following, roles, meeting } = scene;
      const { state } = session.room;
      const running = following && session.hearing;
      const level = running ? session.levels.get(person.id) : undefined;
      const absence = person.absenceAt(t);
      const talking = running
        ? level !== undefined && (level.speaking || level.since !== null) // lit through short pauses
        : (session.connected || !following) && person.turnAt(t) !== undefined;
      const speaking = talking && !absence;
      const given = roles && !absence ? person.estimateAt(t) : undefined;

      set(element, {
        "data-speaking": speaking,
        "data-role": given?.role,
        "data-unsure": given?.unsure,
        "data-absent": absence,
        "data-trouble": state === "lobby" && Boolean(soundTrouble(person)),
      });
      set(verdict, { title: given?.role && LOOK[given.role].meaning });
      showLevel(light, level?.level, speaking);
      refresh(name, [person.name], () => [nameOf(person), formalRole]);
      const untimed = state === "lobby" || absence;
      write(activity, speaking ? "Speaking" : untimed ? "" : lastSpoke(person, t));
      const inputs = [running ? Math.floor(t) : t, meeting.count, roles, state, following];
      const learning = [level?.learnt, isNext(person, session)];
      refresh(verdict, [...inputs, ...learning], () => verdictOf(person, scene, session));
      refresh(detail, inputs, () => (state === "lobby" ? [] : figures(scene, person)));
    },
  };
}

/**
 * @param {Person} person
 * @param {Scene} scene
 * @param {Session} session
 */
function verdictOf(person, { meeting, t, following, roles }, session) {
  const { state } = session.room;
  const absence = person.absenceAt(t);
  const trouble = state === "lobby" && soundTrouble(person);
  if (trouble) return [headline(icon("warning"), ...trouble)];
  if (absence === "unheard" && following) {
    if (state === "paused") return [absent(absence, "Listening is paused")];
    if (session.settling) return [absent(absence, "Listening starts again")];
  }
  if (absence) return [absent(absence)];
  if (person.isOther) return [headline(icon("sound"), "No role", "Speech with no microphone")];
  if (state === "lobby") {
    return [soundCheck(person, session.levels.get(person.id)?.learnt, isNext(person, session))];
  }
  if (roles) return judged(person.estimateAt(t), meeting.isOverAt(t));
  return [recentShare(shareOfTalk(meeting, person, [windowAt(meeting, t)]))];
}

/**
 * Voices on a shared microphone are learnt in the roster's order. Whether theirs is the next.
 * @param {Person} person
 * @param {Session} session
 */
function isNext(person, { meeting, levels }) {
  return person === meeting.people.find(({ id }) => (levels.get(id)?.learnt ?? 1) < 1);
}

/**
 * @param {Person} person
 * @param {number} t
 */
function lastSpoke(person, t) {
  const turn = startedBy(person.turns, t);
  if (!turn) return "Not spoken yet";
  return t - turn.end < 5 ? "Just spoke" : `Spoke ${roughly(t - turn.end)} ago`;
}
