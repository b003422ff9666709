/** One line above the cards that says what they show just now. */

import { address } from "../parts/address.js";
import { html, refresh, set, write } from "../parts/dom.js";
import { caveats } from "../parts/guide.js";
import { clock, duration } from "../parts/words.js";

/** @import { Session } from "./session.js" */

/** @param {() => void} toLatest */
export function banner(toLatest) {
  const title = html("h2");
  const text = html("p");
  const action = html("span", { class: "tools" });
  const element = html("div", { class: "banner" }, title, text, action);
  /** @type {HTMLElement | undefined} */
  let offered;
  return {
    element,
    /** @param {Session} session */
    update(session) {
      const { at, room, report, shared } = session;
      const [heading, sentence] = wording(session);
      const back = at !== null;
      const ended = room.state === "ended";
      const label = ended ? "Go to the end" : "Back to now";
      const home = ended && room.room && room.can_control && !shared;
      set(element, { "data-plain": !sentence, "data-back": back });
      write(title, heading);
      write(text, sentence);
      const isNew = report !== offered;
      offered = report;
      refresh(action, [back, ended, report], () =>
        back
          ? [html("button", { class: "primary", click: toLatest }, label)]
          : [
              ended && report,
              home && html("a", { class: "button", href: address("home/").href }, "Home"),
            ],
      );
      if (isNew) report?.focus(); // which brings it into view, wherever the host had scrolled
    },
  };
}

/** @param {Session} session */
function wording(session) {
  const { meeting, room, connected, refusal, at, shared } = session;
  const live = meeting.mode === "live";
  if (at !== null) return [`At ${clock(at)}`, "You are looking back, in your view alone."];
  if (refusal && !session.report) return ["This link is no longer valid", refusal];
  if (room.state === "ended") return ["Ended", ending(session)];
  if (!connected)
    return [
      "Connection lost",
      `This is the meeting as it stood at ${clock(meeting.now)}. Reconnecting…`,
    ];
  if (room.state === "paused") {
    return [
      "Paused",
      live ? "Nobody is being listened to. The clock runs on." : "The replay waits for the host.",
    ];
  }
  const lobby = room.state === "lobby";
  const remarks = [
    lobby && "Nothing is counted until the host starts the meeting.",
    ...caveats(meeting),
    !meeting.model && !shared && !lobby && "Roles are off: talk statistics only.",
  ];
  return [lobby ? "Sound check" : "Now", remarks.filter(Boolean).join(" ")];
}

/** @param {Session} session */
function ending({ meeting, outcome, connected, shared }) {
  const saved = outcome?.report && outcome.folder && !shared;
  const sentences = [
    `The meeting ran for ${duration(meeting.now)}.`,
    outcome?.message,
    saved && `Its report is in ${outcome.folder}.`,
    !outcome && connected && "Finishing…",
  ];
  return sentences.filter(Boolean).join(" ");
}
