/** The timeline of roles and speech: its lanes, its zoom, and the slider that scrubs through it. */

import { clamp } from "../meeting/lists.js";
import { ROLES } from "../meeting/roles.js";
import { fill, html, isStale, refresh, set, write } from "../parts/dom.js";
import { icon, nameOf, panel, roleName, swatch } from "../parts/marks.js";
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
  const onPaper = new Viewport();
  onPaper.choose("whole");
  let printing = false;
  /** @type {Scene} */
  let scene;
  let width = 0;
  let looks = 0; // counts changes of size and colour scheme

  const seek = (/** @type {number} */ to) => {
    const t = clamp(to, 0, scene.meeting.now);
    scene = { ...scene, t }; // the next key may come before the next frame
    goTo(t < scene.meeting.now ? t : null);
  };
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
  const cursor = html("div", { class: "cursor" });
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
    html("div", { class: "plot" }, canvas, cursor, tip),
    position,
    slider,
  );

  followPointer(canvas, viewport, { seek, hover, moved: draw });
  new ResizeObserver(restyled).observe(canvas);
  for (const media of ["print", "(prefers-color-scheme: dark)"]) {
    matchMedia(media).addEventListener("change", restyled);
  }

  for (const type of ["beforeprint", "afterprint"]) {
    addEventListener(type, () => {
      printing = type === "beforeprint";
      restyled();
    });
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
    tip.hidden = !at || at.t > scene.meeting.now || !scene.meeting.people.length;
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

  /**
   * The lanes are painted only when they would look different: the cursor moves over them.
   * @param {Viewport} viewport
   */
  function paintLanes(viewport) {
    const { meeting, roles } = scene;
    const { start, end, total, length } = viewport;
    const pixel = (/** @type {number} */ t) => Math.floor((t / length) * width);
    const inputs = [
      pixel(start),
      Math.round(length),
      pixel(Math.min(meeting.now, end)),
      meeting.count,
      roles,
      looks,
      total,
    ];
    if (!width || !isStale(canvas, inputs)) return;
    const painter = new Painter(new Pen(canvas), scene, viewport);
    painter.paint();
    const content = `${roles ? "Roles and speech" : "Speech"} from ${clock(start)} to ${clock(end)}`;
    set(canvas, { "aria-label": `${content}. The slider reads out any moment.` });
    const remarks = [
      roles && painter.cell && `Each mark is the commonest role in ${duration(painter.cell)}.`,
      length < total && "The slider spans the whole meeting.",
    ];
    write(grain, remarks.filter(Boolean).join(" "));
  }

  function restyled() {
    width = canvas.clientWidth;
    looks += 1;
    draw();
  }

  function draw() {
    if (!scene) return;
    const shown = printing || matchMedia("print").matches ? onPaper : viewport;
    shown.fit(scene);
    paintLanes(shown);
    const { meeting, t, following } = scene;
    const { start, end, total, length, preset } = shown;
    const hidden = t < start || t > end || (following && meeting.ended);
    set(cursor, { hidden, "--x": `${Math.round(((t - start) / length) * width)}px` });
    for (const button of presets) set(button, { "aria-pressed": String(button.name === preset) });
    write(position, clock(t));
    set(slider, {
      max: total,
      "aria-valuetext": following && !scene.still ? "The latest moment" : spoken(scene, t),
      "--known": (meeting.now / total).toFixed(3),
      "--from": (start / total).toFixed(3),
      "--to": (Math.min(end, meeting.now) / total).toFixed(3),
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
          html(
            "div",
            {},
            nameOf(person),
            reference && !person.isOther && html("small", {}, "Reference"),
          ),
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
  const keys = [
    ...(roles ? ROLES.map((role) => roleName(role)) : []),
    attacker && roleName("attacker"),
    roles && swatch("dashed", "Unsure"),
    swatch("speech", "Speech"),
    swatch("hatched", "Not heard"),
  ];
  return keys.map((key) => key && html("li", {}, key));
}
