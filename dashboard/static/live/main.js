/** The live page: connects, and draws at most once a frame. */

import { fill } from "../parts/dom.js";
import { splash } from "../parts/marks.js";
import { reportLink } from "./ending.js";
import { Feed } from "./feed.js";
import { Session } from "./session.js";
import { view } from "./view.js";

const asked = new URLSearchParams(location.search).get("view");
const kind = asked === "wall" || asked === "overlay" ? asked : "page";
const OUTAGE = "Check that srr is running. Trying again…";
/** @type {Record<number, string | undefined>} By HTTP status. */
const REFUSALS = {
  401: "Ask whoever runs the meeting for its current link, and open all of it.",
  403: "Ask whoever runs the meeting for a link to this address.",
};
/** @type {Session | undefined} */
let session;
/** @type {ReturnType<typeof view> | undefined} */
let page;
let due = false;

function changed() {
  if (due) return;
  due = true;
  requestAnimationFrame(() => {
    due = false;
    page?.update();
  });
}

/**
 * Fetch the host's report, and then let a server that waits only for that stop.
 * @param {Session} ended
 */
async function collectReport(ended) {
  const { room, meeting, outcome, shared } = ended;
  if (shared || !room.can_control) return;
  try {
    if (outcome?.report) ended.report ??= await reportLink(meeting.title);
  } catch {
    page?.refused("The report could not be fetched from the server.");
  }
  if (meeting.mode === "live" && !room.room) feed.drop();
  changed();
}

const feed = new Feed(kind === "page" ? { hold: 1 } : {}, {
  greeted(hello, same) {
    if (session && same) return session.greet(hello);
    page?.close();
    page = undefined;
    session = new Session(hello, kind);
    document.title = `${hello.title} · srr`;
    splash(hello.title, "Fetching the meeting so far…");
  },
  received(message) {
    if (message.type === "error") page?.refused(message.message);
    else session?.receive(message);
    if (message.type === "outcome" && session) collectReport(session);
    changed();
  },
  ready() {
    if (!session) return;
    session.connected = true;
    session.refusal = undefined;
    if (!page) {
      page = view(session, (command) => feed.send(command), changed);
      fill(document.body, ...page.elements);
    }
    page.update();
  },
  expectsLevels: () => session?.hearing ?? false,
  lost() {
    if (session) session.connected = false;
    changed();
  },
  diagnosed(status) {
    const refusal = REFUSALS[status];
    if (session) session.refusal = refusal;
    if (page) changed();
    else if (refusal) splash("This link is no longer valid", refusal);
    else if (status === 404) splash("No meeting yet", "This page will show it when it starts.");
    else splash("Not connected", OUTAGE);
  },
});

if (kind !== "page") document.body.classList.add(kind);
splash("srr", "Connecting…");
feed.connect();
