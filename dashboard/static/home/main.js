/** The home page of `srr room`: a new meeting, a recording to analyse, and the past meetings. */

import { html, refresh } from "../parts/dom.js";
import { logo, nameOf } from "../parts/marks.js";
import { Trouble } from "./forms.js";
import { newMeeting } from "./new-meeting.js";
import { PastMeetings } from "./past.js";
import { ask, link, pause } from "./requests.js";
import { uploadPanel } from "./upload.js";

/** @import { Setup } from "./new-meeting.js" */

/**
 * @typedef {object} Room
 * @property {{id: string, title: string, state: string} | null} meeting The one on show.
 * @property {Setup} setup
 * @property {string} folder
 */

const POLL_MS = 2000;

const trouble = new Trouble();
const current = html("div", { class: "current", role: "status" });
const main = html("main", {}, trouble.element, current);
const past = new PastMeetings();
document.body.append(html("header", {}, logo(), html("h1", {}, "Meetings")), main);

/** @type {ReturnType<typeof newMeeting> | undefined} */
let starter;
let shown = "";

/** @param {Room} room */
function show({ meeting, setup, folder }) {
  if (!starter) {
    starter = newMeeting(setup);
    const uploads = uploadPanel(() => past.load());
    const where = html(
      "p",
      { class: "note where" },
      "Meetings are kept in ",
      html("code", {}, folder),
    );
    main.append(starter.element, uploads, past.element, where);
  }
  const running = meeting?.state === "ended" ? null : meeting;
  starter.block(Boolean(running));
  refresh(current, [running?.id], () => [
    running && html("p", {}, nameOf({ name: running.title }), " is going on."),
    running && html("a", { class: "button primary", href: link("") }, "Go to the meeting"),
  ]);
  const state = JSON.stringify(meeting);
  if (state !== shown) past.load();
  shown = state;
}

for (;;) {
  await ask("GET", "room").then(
    (room) => {
      trouble.say("");
      show(room);
    },
    (error) => trouble.say(error.message),
  );
  await pause(POLL_MS);
}
