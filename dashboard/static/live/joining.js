/** The host's panel for phones: the code to scan, who has joined, and the door. */

import { html, refresh, set, write } from "../parts/dom.js";
import { icon, nameOf, panel } from "../parts/marks.js";
import { ask, Refusal } from "../parts/requests.js";

/** @import { JoinPanel } from "../meeting/events.js" */
/** @import { Session } from "./session.js" */

const POLL_MS = 1000;
const MICROPHONE_WORDS = {
  live: "Connected",
  silent: "No sound arrives",
  muted: "Muted",
  left: "Has left",
  removed: "Removed",
};
const WARNING =
  "The phone will warn that the connection is not private, because this computer made its own " +
  "certificate. Check that the address is the one here, then choose Advanced and Proceed, or " +
  "Show Details and Visit this website. Nothing needs installing.";

/**
 * It is open during the sound check, or if the room is empty, until the host chooses.
 * @param {Session} session
 * @param {() => void} changed
 * @param {(message: string) => void} complain
 */
export function joinPanel(session, changed, complain) {
  /** @type {JoinPanel | undefined} */
  let status;
  /** @type {boolean | undefined} */
  let chosen;
  const wasEmpty = !session.meeting.people.length && session.room.state !== "lobby";
  const offered = () => {
    const { joining, can_control, state } = session.room;
    return joining && can_control && state !== "ended" && !session.shared;
  };
  const shown = () => offered() && (chosen ?? (wasEmpty || session.room.state === "lobby"));
  const toggle = () => {
    chosen = !shown();
    changed();
    poll();
  };
  const button = html("button", { click: toggle }, icon("phone"), "Phones");
  const door = html(
    "button",
    { role: "switch", click: () => order("join/door", { open: !status?.open }) },
    "Door open",
  );
  const code = html("img", { alt: "QR code of the link to join", width: 200, height: 200 });
  const links = html("div", { class: "links" });
  const advice = html("p");
  const warning = html("p", { class: "note" }, WARNING);
  const joined = html("ul", { "aria-label": "Who has joined" });
  const body = html(
    "div",
    { class: "join-body" },
    code,
    html("div", {}, advice, links, warning),
    joined,
  );
  const element = panel("join", "Join by phone", door, body);
  const polling = setInterval(poll, POLL_MS);
  poll();

  async function poll() {
    if (!shown()) return;
    // A lost connection is announced above the cards.
    status = await ask("GET", "join")
      .then((answer) => answer.json())
      .catch(() => status);
    changed();
  }

  /**
   * @param {string} path
   * @param {object} content
   */
  async function order(path, content) {
    await ask("POST", path, {}, content).catch((error) => {
      complain(error instanceof Refusal ? error.message : "Not connected, so nothing has changed.");
    });
    await poll();
  }

  /** @param {JoinPanel["microphones"][number]} phone */
  function entry({ participant, name, microphone }) {
    const click = () => order("join/remove", { participant });
    const person = session.meeting.byId.get(participant) ?? { name };
    return html(
      "li",
      {},
      nameOf(person),
      html("span", { class: "note" }, MICROPHONE_WORDS[microphone]),
      microphone !== "removed" &&
        html("button", { "aria-label": `Remove ${person.name}`, click }, "Remove"),
    );
  }

  return {
    element,
    button,
    close: () => clearInterval(polling),
    update() {
      set(button, { hidden: !offered(), "aria-expanded": String(shown()) });
      set(element, { hidden: !shown() || !status });
      if (!status) return;
      const { open, qr, link, other_links, self_signed, microphones } = status;
      set(door, { "aria-checked": String(open) });
      set(code, { src: qr, "data-closed": !open });
      set(warning, { hidden: !self_signed || !open });
      write(
        advice,
        open
          ? "Scan the code with a phone on the same network, or open this link."
          : "The door is closed. Nobody new can join; those who are in can still reconnect.",
      );
      const others = other_links.map((other) => html("code", {}, other));
      refresh(links, [link, ...other_links], () => [
        html("code", {}, link),
        others.length > 0 && html("details", {}, html("summary", {}, "Other addresses"), ...others),
      ]);
      refresh(joined, [JSON.stringify(microphones), session.meeting.people], () =>
        microphones.map(entry),
      );
    },
  };
}
