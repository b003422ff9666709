/** The live page: connects, and draws at most once a frame. */

import { fill, html } from "../parts/dom.js";
import { logo } from "../parts/marks.js";
import { Feed } from "./feed.js";
import { Session } from "./session.js";
import { view } from "./view.js";

const wall = new URLSearchParams(location.search).get("view") === "wall";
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
 * @param {string} title
 * @param {string} text
 */
function splash(title, text) {
  fill(
    document.body,
    html("main", { class: "splash" }, logo(), html("h1", {}, title), html("p", {}, text)),
  );
}

const feed = new Feed({
  greeted(hello, same) {
    if (session && same) return session.greet(hello);
    page?.close();
    page = undefined;
    session = new Session(hello, wall);
    document.title = `${hello.title} · srr`;
    splash(hello.title, "Fetching the meeting so far…");
  },
  received(message) {
    if (message.type === "error") page?.refused(message.message);
    else session?.receive(message);
    changed();
  },
  ready() {
    if (!session) return;
    session.connected = true;
    if (!page) {
      page = view(session, (command) => feed.send(command), changed);
      fill(document.body, ...page.elements);
    }
    page.update();
  },
  expectsLevels: () => session?.hearing ?? false,
  lost() {
    if (session) session.connected = false;
    if (!page)
      splash(
        "Not connected",
        "Check that srr is running, and that this is the whole link that it printed. Trying again…",
      );
    changed();
  },
});

document.body.classList.toggle("wall", wall);
splash("srr", "Connecting…");
feed.connect();
