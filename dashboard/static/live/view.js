/** The page of one meeting, put together from its parts. */

import { balance } from "../parts/balance.js";
import { html, refresh, set } from "../parts/dom.js";
import { about, roleGuide } from "../parts/guide.js";
import { followMap } from "../parts/map.js";
import { icon } from "../parts/marks.js";
import { timeline } from "../timeline/timeline.js";
import { banner } from "./banner.js";
import { card } from "./card.js";
import { controls, refusals, wallSwitch } from "./controls.js";
import { address } from "./feed.js";
import { listen } from "./listen.js";
import { prompts } from "./prompts.js";
import { status } from "./status.js";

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
  const { meeting, wall } = session;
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
  const host = controls(session, send);
  const onWall = wallSwitch(session, send);
  const [top, line, nudges] = [status(meeting), banner(toLatest), prompts()];
  const cards = meeting.people.map(card);
  const lanes = timeline(goTo, sound.element);
  const charts = wall ? [] : [balance(), followMap()];
  const drawCharts = unhurried(() => {
    for (const chart of charts) chart.update(session.scene);
  });

  const count = cards.length;
  let detailed = count <= CROWD && !wall && matchMedia("(min-width: 44rem)").matches;
  const toggleDetail = () => {
    detailed = !detailed;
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
  const columns = count <= CROWD ? count : Math.ceil(count / Math.ceil(count / CROWD));
  const grid = html(
    "ul",
    { class: "cards", "--columns": columns, "data-crowd": count > CROWD },
    ...cards.map((each) => each.element),
  );
  const people = html(
    "section",
    { class: "people", "aria-label": "People" },
    html("div", { class: "people-head" }, line.element, nudges.element, !wall && options),
    grid,
  );
  const notes = html("div", { class: "notes" });
  const main = html(
    "main",
    {},
    people,
    lanes.element,
    ...charts.map((chart) => chart.element),
    notes,
    toast.element,
  );

  return {
    elements: [html("header", {}, top.element, !wall && host.element), main],
    refused: toast.show,
    close: sound.stop,
    update() {
      const { scene, connected, room } = session;
      set(main, { "data-stale": !connected && room.state !== "ended" && scene.following });
      set(grid, { "data-detailed": detailed, "data-roles": scene.roles });
      set(detail, { "aria-checked": String(detailed) });
      refresh(notes, [scene.roles, meeting.notices.length, meeting.ended], () => [
        scene.roles && roleGuide(),
        !wall && about([meeting]),
      ]);
      for (const part of [top, line, nudges, host, onWall, sound]) part.update(session);
      for (const part of [...cards, lanes]) part.update(scene, session);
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
