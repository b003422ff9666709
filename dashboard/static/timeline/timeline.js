/** The timeline of roles and speech: its lanes, its zoom, and the slider that scrubs through it. */

import { clamp } from "../meeting/lists.js";
import { ROLES } from "../meeting/roles.js";
import { fill, html, refresh, set, write } from "../parts/dom.js";
import { icon, nameOf, panel, roleName } from "../parts/marks.js";
import { clock, duration, namesOf } from "../parts/words.js";
import { spoken, tooltip } from "./describe.js";
import { followPointer, timeForKey } from "./gestures.js";
import { Painter } from "./painter.js";
import { Pen } from "./pen.js";
import { Viewport } from "./viewport.js";

/** @import { Scene } from "../meeting/meeting.js" */
/** @import { Child } from "../parts/dom.js" */

const ZOOM = 2;

/**
 * @param {(t: number | null) => void} goTo Shows a moment; null is the latest.
 * @param {...Child} tools More buttons for its head.
 */
export function timeline(goTo, ...tools) {
  const viewport = new Viewport();
  /** @type {Scene} */
  let scene;

  const seek = (/** @type {number} */ t) => goTo(t >= scene.meeting.now ? null : Math.max(t, 0));
  const zoom = (/** @type {number} */ factor) => {
    viewport.zoom(factor);
    draw();
  };
  const preset = (/** @type {"recent" | "whole"} */ name, /** @type {string} */ label) => {
    const click = () => {
      viewport.choose(name);
      draw();
    };
    return html("button", { name, click }, label);
  };
  const presets = [preset("recent", "Recent"), preset("whole", "Whole")];
  const toolbar = html(
    "div",
    { class: "tools" },
    ...tools,
    html("div", { class: "segments", role: "group", "aria-label": "Range" }, ...presets),
    html(
      "div",
      { class: "segments", role: "group", "aria-label": "Zoom" },
      html("button", { "aria-label": "Zoom out", click: () => zoom(ZOOM) }, icon("minus")),
      html("button", { "aria-label": "Zoom in", click: () => zoom(1 / ZOOM) }, icon("plus")),
    ),
  );

  const names = html("div", { class: "lane-names" });
  const canvas = html("canvas", { role: "img" });
  const tip = html("div", { class: "tooltip", hidden: true });
  const position = html("span", { class: "position" });
  const slider = html("input", {
    type: "range",
    step: "any",
    "aria-label": "Moment in the meeting",
    input: () => seek(slider.valueAsNumber >= viewport.total ? Infinity : slider.valueAsNumber),
    keydown: onKey,
  });
  const keys = html("ul", { class: "legend" });
  const grain = html("p", { class: "note" });
  const lanes = html(
    "div",
    { class: "lanes" },
    names,
    html("div", { class: "plot" }, canvas, tip),
    position,
    slider,
  );

  followPointer(canvas, viewport, { seek, hover, moved: draw });
  new ResizeObserver(draw).observe(canvas);
  for (const media of ["print", "(prefers-color-scheme: dark)"]) {
    matchMedia(media).addEventListener("change", draw);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const t = timeForKey(event, scene.t, scene.meeting.settings.hop);
    const factor = { "+": 1 / ZOOM, "=": 1 / ZOOM, "-": ZOOM }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (t !== undefined) seek(t);
    else if (factor) zoom(factor);
    else return;
    event.preventDefault();
  }

  /** @param {{t: number, x: number, y: number} | null} at */
  function hover(at) {
    tip.hidden = !at || at.t > scene.meeting.now;
    if (!at || tip.hidden) return;
    const { people } = scene.meeting;
    const lanesTop = canvas.clientHeight - names.clientHeight;
    const lane = Math.floor(((at.y - lanesTop) / names.clientHeight) * people.length);
    fill(tip, ...tooltip(scene, people[clamp(lane, 0, people.length - 1)], at.t));
    set(tip, {
      "--x": `${at.x}px`,
      "--y": `${at.y}px`,
      "data-flip": at.x > canvas.clientWidth / 2,
    });
  }

  function draw() {
    if (!canvas.clientWidth) return;
    viewport.fit(scene);
    const { meeting, t, following, roles } = scene;
    const { start, end, total } = viewport;
    const painter = new Painter(new Pen(canvas), scene, viewport);
    painter.paint();

    const range = `from ${clock(start)} to ${clock(end)}`;
    set(canvas, {
      "aria-label": `${roles ? "Roles and speech" : "Speech"} ${range}. The slider reads out any moment.`,
    });
    for (const button of presets)
      set(button, { "aria-pressed": String(button.name === viewport.preset) });
    write(position, clock(t));
    const remarks = [
      roles && painter.cell && `Each mark is the commonest role in ${duration(painter.cell)}.`,
      viewport.length < total && "The slider spans the whole meeting.",
    ];
    write(grain, remarks.filter(Boolean).join(" "));
    set(slider, {
      max: total,
      "aria-valuetext": following ? "The latest moment" : spoken(scene, t),
      "--known": meeting.now / total,
      "--from": start / total,
      "--to": Math.min(end, meeting.now) / total,
    });
    slider.valueAsNumber = Math.min(t, total);
  }

  return {
    element: panel(
      "timeline",
      "Timeline",
      toolbar,
      lanes,
      html("div", { class: "timeline-foot" }, keys, grain),
    ),
    /** @param {Scene} latest */
    update(latest) {
      scene = latest;
      const { people, labelled } = scene.meeting;
      const reference = scene.roles && labelled;
      set(lanes, { "--people": people.length, "data-reference": reference });
      refresh(names, [reference, ...namesOf(people)], () =>
        people.map((person) =>
          html("div", {}, nameOf(person), reference && html("small", {}, "Reference")),
        ),
      );
      const attacker =
        reference && people.some(({ labels }) => labels.some(({ role }) => role === "attacker"));
      refresh(keys, [scene.roles, attacker], () => legend(scene.roles, attacker));
      draw();
    },
  };
}

/**
 * @param {boolean} roles
 * @param {boolean} attacker
 */
function legend(roles, attacker) {
  const swatch = (/** @type {string} */ look, /** @type {string} */ word) =>
    html("span", { class: "key" }, html("span", { class: `swatch ${look}` }), word);
  const keys = [
    ...(roles ? ROLES.map((role) => roleName(role)) : []),
    attacker && roleName("attacker"),
    roles && swatch("dashed", "Unsure"),
    swatch("speech", "Speech"),
    swatch("hatched", "Not heard"),
  ];
  return keys.map((key) => key && html("li", {}, key));
}
