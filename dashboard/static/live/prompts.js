/** Quiet prompts: a long silence, one voice holding the floor, a microphone that needs attention. */

import { html, refresh } from "../parts/dom.js";
import { icon } from "../parts/marks.js";
import { listed, namesOf, roughly } from "../parts/words.js";

/** @import { Notice } from "../meeting/events.js" */
/** @import { Person } from "../meeting/person.js" */
/** @import { Session } from "./session.js" */

/**
 * @typedef {object} Prompt
 * @property {string} key The same for as long as its cause lasts, so that it stays dismissed.
 * @property {string} text
 * @property {boolean} [warning]
 */

const PASSING = 60; // seconds for which a warning about a moment stays up
const CAUSES = ["dead", "device_lost"];

export function prompts() {
  const element = html("div", { class: "prompts", role: "status", "aria-label": "Prompts" });
  /** @type {Set<string>} */
  const dismissed = new Set();

  /** @param {Prompt} prompt */
  function pill({ key, text, warning }) {
    const click = () => {
      dismissed.add(key);
      item.remove();
    };
    const close = html("button", { class: "bare", "aria-label": "Dismiss", click }, icon("close"));
    const item = html(
      "p",
      { class: "prompt", "data-warning": warning },
      icon(warning ? "warning" : "clock"),
      html("span", {}, text),
      close,
    );
    return item;
  }

  return {
    element,
    /** @param {Session} session */
    update(session) {
      const due = promptsFor(session).filter(({ key }) => !dismissed.has(key));
      refresh(
        element,
        due.map(({ text }) => text),
        () => due.map(pill),
      );
    },
  };
}

/**
 * @param {Session} session
 * @returns {Prompt[]}
 */
function promptsFor(session) {
  const { room, wall, at, hearing } = session;
  return [
    ...warnings(session),
    ...(hearing && room.page.microphone_prompts ? microphones(session) : []),
    // A shared screen is no place to point at someone.
    ...(hearing && !wall && at === null ? [...monologues(session), ...silences(session)] : []),
  ];
}

/**
 * The latest notice of each kind, while it matters. A full disk does until there is room again.
 * @param {Session} session
 */
function warnings({ meeting, room }) {
  const latest = new Map(meeting.notices.map((notice) => [notice.code, notice]));
  const recent = (/** @type {Notice} */ { t }) =>
    room.state !== "ended" && meeting.now - t < PASSING;
  return [...latest.values()]
    .filter(({ code, level }) => level === "warning" && !CAUSES.includes(code))
    .filter(({ code }) => code !== "lost_audio" || room.page.microphone_prompts)
    .filter((notice) => notice.code === "disk_full" || recent(notice))
    .map(({ code, t, message, participants }) =>
      warning(`${code} ${t}`, meeting.named(participants), message),
    );
}

/**
 * People with the same trouble share a prompt.
 * @param {Session} session
 */
function microphones(session) {
  const { meeting } = session;
  /** @type {Map<string, Person[]>} */
  const troubled = new Map();
  for (const person of meeting.people) {
    const message = troubleOf(person, session);
    if (message) troubled.set(message, [...(troubled.get(message) ?? []), person]);
  }
  return [...troubled].map(([message, people]) =>
    warning(`${message} ${people[0].microphone?.t}`, people, message),
  );
}

/**
 * What is wrong with someone's microphone, if anything is.
 * @param {Person} person
 * @param {Session} session
 */
function troubleOf({ id, microphone }, { meeting, room }) {
  if (microphone?.level === "warning") return microphone.message;
  if (microphone?.code !== "unheard") return undefined;
  const cause = meeting.notices.findLast(
    ({ code, participants }) =>
      [...CAUSES, "device_back"].includes(code) &&
      (participants.includes(id) || !participants.length),
  );
  const explained = cause?.level === "warning" && cause.t > microphone.t - PASSING;
  if (explained) return cause.message;
  const lasting = room.state === "lobby" || meeting.now - microphone.t > 5; // the lobby has no clock
  return lasting
    ? "Nothing is coming from the microphone. Check its cable and its mute switch."
    : undefined;
}

/**
 * @param {string} key
 * @param {Person[]} people
 * @param {string} message
 * @returns {Prompt}
 */
function warning(key, people, message) {
  return {
    key,
    text: people.length ? `${listed(namesOf(people))}: ${message}` : message,
    warning: true,
  };
}

/** @param {Session} session */
function monologues({ meeting, room }) {
  const limit = room.page.monologue_after || Infinity;
  return meeting.people.flatMap((person) => {
    const latest = person.estimates.at(-1);
    if (!latest || latest.talk.monologue < limit) return [];
    const handedOver = meeting.handovers.at(-1);
    if (handedOver?.from === person && handedOver.t > latest.t) return [];
    const text = `${person.name} has held the floor for ${roughly(latest.talk.monologue)}.`;
    return {
      key: `monologue ${person.id} ${meeting.handovers.findLast(({ from }) => from === person)?.t}`,
      text,
    };
  });
}

/** @param {Session} session */
function silences({ meeting, room, scene }) {
  const limit = room.page.quiet_after || Infinity;
  const quiet = meeting.people.flatMap((person) => {
    const latest = person.estimates.at(-1);
    const lastSpoke = person.turns.at(-1)?.end ?? 0;
    const since = lastSpoke > (latest?.t ?? 0) || scene.levels.get(person.id)?.since != null;
    if (!latest || since || latest.talk.silent_for < limit || person.absenceAt(meeting.now))
      return [];
    return { person, lastSpoke, seconds: latest.talk.silent_for };
  });
  if (!quiet.length) return [];
  const who = listed(quiet.map(({ person }) => person.name));
  const time = roughly(Math.min(...quiet.map(({ seconds }) => seconds)));
  const text =
    quiet.length === 1
      ? `${who} has not spoken for ${time}.`
      : `${who} have not spoken for ${time} or more.`;
  return [{ key: `quiet ${quiet.map(({ person, lastSpoke }) => [person.id, lastSpoke])}`, text }];
}
