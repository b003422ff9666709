/** Which of the server's warnings matter just now. */

/** @import { Notice } from "../meeting/events.js" */
/** @import { Person } from "../meeting/person.js" */
/** @import { Cause } from "./prompts.js" */
/** @import { Session } from "./session.js" */

const PASSING = 60; // seconds for which a warning about a moment stays up
const LASTING = 5; // seconds without sound before it is worth a warning
const CAUSES = ["dead", "device_lost"];
const NOTHING_COMES =
  "Nothing is coming from the microphone. Check that it is connected and not muted.";

/**
 * @param {Session} session
 * @returns {Cause[]}
 */
export function warnings(session) {
  const { meeting, room, hearing } = session;
  const listening = hearing && room.page.microphone_prompts;
  const people = listening ? meeting.members : [];
  return [...general(session), ...people.flatMap((person) => troubleOf(person, session) ?? [])];
}

/**
 * The latest notice of each kind, while it matters. A full disk does until there is room again.
 * @param {Session} session
 */
function general({ meeting, room }) {
  const latest = new Map(meeting.notices.map((notice) => [notice.code, notice]));
  const recent = (/** @type {Notice} */ { t }) =>
    room.state !== "ended" && meeting.now - t < PASSING;
  return [...latest.values()]
    .filter(({ code, level }) => level === "warning" && !CAUSES.includes(code))
    .filter(({ code }) => code !== "lost_audio" || room.page.microphone_prompts)
    .filter((notice) => notice.code === "disk_full" || recent(notice))
    .flatMap(({ seq, participants, message }) =>
      (participants.length ? participants : [""]).map((participant) => {
        return { seq, participant, topic: message };
      }),
    );
}

/**
 * What is wrong with someone's microphone, if anything is.
 * @param {Person} person
 * @param {Session} session
 */
function troubleOf({ id, microphone, check }, { meeting, room, settling }) {
  const lobby = room.state === "lobby";
  const warned = [microphone, lobby ? check : undefined].find((it) => it?.level === "warning");
  if (warned) return { seq: warned.seq, participant: id, topic: warned.message };
  if (microphone?.code !== "unheard" || settling) return undefined;
  const cause = meeting.notices.findLast(
    ({ code, participants }) =>
      [...CAUSES, "device_back"].includes(code) &&
      (participants.includes(id) || !participants.length),
  );
  const explained = cause?.level === "warning" && cause.t > microphone.t - PASSING;
  if (!explained && !lobby && meeting.now - microphone.t <= LASTING) return undefined;
  return { seq: microphone.seq, participant: id, topic: explained ? cause.message : NOTHING_COMES };
}
