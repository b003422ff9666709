/** Balance over time: each person's share of the talk, as a row of hills. */

import { sum } from "../meeting/lists.js";
import { absentSeconds, uncounted } from "../meeting/presence.js";
import { shareOfTalk, windowAt } from "../meeting/totals.js";
import { html, refresh, set, svg } from "./dom.js";
import { absenceNote, empty, nameOf, panel } from "./marks.js";
import { clock, percent } from "./words.js";

/** @import { Meeting, Scene } from "../meeting/meeting.js" */
/** @import { Person } from "../meeting/person.js" */

const MOST_POINTS = 72;

export function balance() {
  const body = html("div", { class: "balance-rows" });
  const note = "Share of talk. The dotted line is an even share.";
  return {
    element: panel("balance", "Balance over time", note, body),
    /** @param {Scene} scene */
    update({ meeting, t }) {
      const spoken = meeting.people.some((person) => person.spokenBy(t));
      set(body, { "--people": meeting.people.length });
      refresh(body, [t, meeting.count], () =>
        spoken ? rows(meeting, t) : [empty("The balance shows once someone has spoken.")],
      );
    },
  };
}

/**
 * @param {Meeting} meeting
 * @param {number} t
 */
function rows(meeting, t) {
  const { people, members } = meeting;
  const series = people.map((person) => shares(meeting, person, t));
  const evens = series[0].map((_, point) => {
    const heard = members.filter((_, i) => series[i][point] !== null);
    return 1 / (heard.length || people.length);
  });
  const top = Math.max(Math.min(...evens) * 1.5, ...evens, ...series.flat().map(Number));
  const lines = people.flatMap((person, i) => {
    const absence = uncounted(person, t);
    const share = shareOfTalk(meeting, person, [{ start: 0, end: t }]);
    const overall = absence ? absenceNote(absence) : html("b", {}, percent(share));
    return [nameOf(person), hills(series[i], top, person.isOther ? [] : evens), overall];
  });
  const ticks = [0, t / 2, t].map((t) => html("span", {}, clock(t)));
  const axis = html("div", { class: "axis", "aria-hidden": "true" }, ...ticks);
  return [...lines, axis, html("span", { class: "total" }, "overall")];
}

/**
 * Someone's share at evenly spaced points up to a time; null where they were mostly not heard.
 * Each point covers the window that ends there, or all the time since the last point.
 * @param {Meeting} meeting
 * @param {Person} person
 * @param {number} t
 */
function shares(meeting, person, t) {
  const points = Math.min(Math.ceil(t / meeting.settings.hop), MOST_POINTS);
  const step = t / points;
  return Array.from({ length: points }, (_, point) => {
    const [start, end] = [point * step, (point + 1) * step];
    if (absentSeconds(person, { start, end }) > step / 2) return null;
    const from = Math.min(start, windowAt(meeting, end).start);
    return shareOfTalk(meeting, person, [{ start: from, end }]);
  });
}

/**
 * @param {(number | null)[]} series
 * @param {number} top The share that reaches the top of the row.
 * @param {number[]} evens An even share at each point.
 */
function hills(series, top, evens) {
  const width = series.length;
  const heights = series.map((share) => 1 - (share ?? 0) / top);
  const curves = heights.map(
    (y, i) => `Q${i + 0.5} ${y} ${i + 1} ${(y + (heights[i + 1] ?? y)) / 2}`,
  );
  const line = `M0 ${heights[0]}${curves.join("")}`;
  const steps = evens.map((even, i) => `${i ? "V" : "M0 "}${1 - even / top}H${i + 1}`);
  const chart = svg(
    "svg",
    { viewBox: `0 0 ${width} 1`, preserveAspectRatio: "none" },
    svg("path", { class: "area", d: `${line}V1H0Z` }),
    svg("path", { class: "line", d: line }),
    svg("path", { class: "even", d: steps.join("") }),
  );
  const gaps = series.flatMap((share, i) => {
    if (share !== null || series[i - 1] === null) return [];
    const back = series.findIndex((later, j) => j > i && later !== null);
    const place = { "--from": i / width, "--to": back < 0 ? 1 : back / width };
    return html("span", {
      class: "stretch hatched",
      title: "Not heard, left out or not here",
      ...place,
    });
  });
  return html(
    "div",
    { class: "hills", role: "img", "aria-label": inWords(series) },
    chart,
    ...gaps,
  );
}

/** @param {(number | null)[]} series */
function inWords(series) {
  const parts = Math.min(series.length, 3);
  const means = Array.from({ length: parts }, (_, part) => {
    const known = series
      .slice((part * series.length) / parts, ((part + 1) * series.length) / parts)
      .filter((share) => share !== null);
    return known.length ? percent(sum(known, Number) / known.length) : "not heard";
  });
  return `Share of talk as the meeting went on: ${means.join(", then ")}`;
}
