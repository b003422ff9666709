/** The page of one meeting, put together from its parts. */

import { address } from "../parts/address.js";
import { balance } from "../parts/balance.js";
import { html, refresh, set } from "../parts/dom.js";
import { about, roleGuide } from "../parts/guide.js";
import { followMap } from "../parts/map.js";
import { icon } from "../parts/marks.js";
import { timeline } from "../timeline/timeline.js";
import { banner } from "./banner.js";
import { card } from "./card.js";
import { controls, refusals, wallSwitch } from "./controls.js";
import { joinPanel } from "./joining.js";
import { listen } from "./listen.js";
import { prompts } from "./prompts.js";
import { status } from "./status.js";

/** @import { Person } from "../meeting/person.js" */
/** @import { Send } from "./controls.js" */
/** @import { Session } from "./session.js" */

const CHARTS_MS = 400;
const CROWD = 6; // more cards than this start without their detail

/**
 * @param {Session} session
 * @param {Send} send
 * @param {() => void} changed Asks for the page to be drawn again.
 */
export function view(session, send, changed) {
  const { meeting, shared } = session;
  const goTo = (/** @type {number | null} */ t) => {
    session.at = t;
    changed();
  };
  const toLatest = () => {
    goTo(null);
    lanes.element.querySelector("input")?.focus({ preventScroll: true }); // the button is about to go
  };
  const toast = refusals();
  const sound = listen(session, changed, toast.show);
  const phones = joinPanel(session, changed, toast.show);
  const host = controls(session, send, phones.button);
  const onWall = wallSwitch(session, send);
  const [top, line, nudges] = [status(meeting), banner(toLatest), prompts(session)];
  /** @type {Map<Person, ReturnType<typeof card>>} */
  let cards = new Map();
  const lanes = timeline(goTo, sound.element);
  const charts = shared ? [] : [balance(), followMap()];
  const drawCharts = unhurried(() => {
    for (const chart of charts) chart.update(session.scene);
  });

  const roomy = !shared && matchMedia("(min-width: 44rem)").matches;
  /** @type {boolean | undefined} */
  let chosen;
  const detailed = () => chosen ?? (roomy && cards.size <= CROWD);
  const toggleDetail = () => {
    chosen = !detailed();
    changed();
  };
  const detail = html("button", { role: "switch", click: toggleDetail }, "Detail");
  const wallLink = html(
    "a",
    { class: "button bare", href: address("", { view: "wall" }).href, target: "_blank" },
    icon("screen"),
    "Wall view",
  );
  const options = html("div", { class: "tools" }, detail, onWall.element, wallLink);
  const grid = html("ul", { class: "cards" });
  const people = html(
    "section",
    { class: "people", "aria-label": "People" },
    html("div", { class: "people-head" }, line.element, nudges.element, !shared && options),
    grid,
  );
  const notes = html("div", { class: "notes" });
  const main = html(
    "main",
    {},
    phones.element,
    people,
    lanes.element,
    ...charts.map((chart) => chart.element),
    notes,
    toast.element,
  );

  /** A card for everyone on the roster. Someone who stays keeps theirs. */
  function seatPeople() {
    refresh(grid, meeting.people, () => {
      cards = new Map(meeting.people.map((person) => [person, cards.get(person) ?? card(person)]));
      const count = cards.size || 1;
      const columns = Math.ceil(count / Math.ceil(count / CROWD));
      set(grid, { "--columns": columns, "data-crowd": count > CROWD });
      const nobody = !cards.size && html("li", { class: "empty" }, "Nobody has joined yet.");
      return [nobody, ...cards.values().map((each) => each.element)];
    });
  }

  return {
    elements: [html("header", {}, top.element, !shared && host.element), main],
    refused: toast.show,
    close() {
      sound.stop();
      phones.close();
    },
    update() {
      const { scene, connected, room } = session;
      seatPeople();
      set(main, { "data-stale": !connected && room.state !== "ended" && scene.following });
      set(grid, { "data-detailed": detailed(), "data-roles": scene.roles });
      set(detail, { "aria-checked": String(detailed()) });
      refresh(notes, [scene.roles, meeting.notices.length, meeting.ended], () => [
        scene.roles && roleGuide(),
        !shared && about([meeting]),
      ]);
      for (const part of [top, line, nudges, host, onWall, sound, phones]) part.update(session);
      for (const part of [...cards.values(), lanes]) part.update(scene, session);
      drawCharts();
    },
  };
}

/**
 * Runs at once, and then at most every so often: the charts need not follow each frame of a scrub.
 * @param {() => void} draw
 */
function unhurried(draw) {
  let resting = false;
  let wanted = false;
  return function ask() {
    wanted = resting;
    if (resting) return;
    draw();
    resting = true;
    setTimeout(() => {
      resting = false;
      if (wanted) ask();
    }, CHARTS_MS);
  };
}
