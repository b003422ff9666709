/** One line above the cards that says what they show just now. */

import { html, refresh, set, write } from "../parts/dom.js";
import { caveats } from "../parts/guide.js";
import { clock, duration } from "../parts/words.js";

/** @import { Session } from "./session.js" */

/** @param {() => void} toLatest */
export function banner(toLatest) {
  const title = html("h2");
  const text = html("p");
  const action = html("span");
  const element = html("div", { class: "banner" }, title, text, action);
  return {
    element,
    /** @param {Session} session */
    update(session) {
      const [heading, sentence] = wording(session);
      const back = session.at !== null;
      const label = session.room.state === "ended" ? "Go to the end" : "Back to now";
      set(element, { "data-plain": !sentence });
      write(title, heading);
      write(text, sentence);
      refresh(action, [back, label], () => [
        back && html("button", { class: "primary", click: toLatest }, label),
      ]);
    },
  };
}

/** @param {Session} session */
function wording({ meeting, room, connected, at, wall }) {
  const live = meeting.mode === "live";
  if (at !== null)
    return [`At ${clock(at)}`, "You are looking back. Nobody else’s view has moved."];
  if (room.state === "ended") {
    const next =
      live && !wall // a replay's folder may be temporary, and then has no report
        ? "Its report is report.html, in the meeting’s folder."
        : "These cards show its last moment.";
    return ["Ended", `The meeting ran for ${duration(meeting.now)}. ${next}`];
  }
  if (!connected)
    return [
      "Connection lost",
      `This is the meeting as it stood at ${clock(meeting.now)}. Reconnecting…`,
    ];
  if (room.state === "lobby")
    return ["Sound check", "Nothing is counted until the host starts the meeting."];
  if (room.state === "paused") {
    return [
      "Paused",
      live ? "Nobody is being listened to. The clock runs on." : "The replay waits for the host.",
    ];
  }
  const remarks = [
    ...caveats(meeting),
    !meeting.model && !wall && "Roles are off: talk statistics only.",
  ];
  return ["Now", remarks.filter(Boolean).join(" ")];
}
