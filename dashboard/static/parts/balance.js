/** Balance over time: each person's share of the talk, as a row of hills. */

import { countUpTo, sum } from "../meeting/lists.js";
import { wasHeard } from "../meeting/person.js";
import { talkSoFar } from "../meeting/totals.js";
import { html, refresh, set, svg } from "./dom.js";
import { absenceNote, empty, nameOf, panel } from "./marks.js";
import { clock, namesOf, percent } from "./words.js";

/** @import { Meeting, Scene } from "../meeting/meeting.js" */
/** @import { Estimate } from "../meeting/person.js" */

const MOST_POINTS = 72;

export function balance() {
  const body = html("div", { class: "balance-rows" });
  const note = "Share of talk. The dotted line is an even share.";
  return {
    element: panel("balance", "Balance over time", note, body),
    /** @param {Scene} scene */
    update({ meeting, t }) {
      const count = countUpTo(meeting.people[0].estimates, t, ({ start }) => start);
      set(body, { "--people": meeting.people.length });
      refresh(body, [count, meeting.isOverAt(t), ...namesOf(meeting.people)], () =>
        count ? rows(meeting, t, count) : [empty("The balance shows from the first update on.")],
      );
    },
  };
}

/**
 * @param {Meeting} meeting
 * @param {number} t
 * @param {number} count How many updates to draw.
 */
function rows(meeting, t, count) {
  const { people } = meeting;
  const last = people[0].estimates[count - 1];
  const series = people.map((person) => shares(person.estimates.slice(0, count)));
  const evens = series[0].map(
    (_, point) => 1 / (series.filter((row) => row[point] !== null).length || people.length),
  );
  const top = Math.max(Math.min(...evens) * 1.5, ...evens, ...series.flat().map(Number));
  const lines = people.flatMap((person, i) => {
    const { uncounted, share } = talkSoFar(meeting, person, t);
    const overall = uncounted ? absenceNote(uncounted) : html("b", {}, percent(share));
    return [nameOf(person), hills(series[i], top, evens), overall];
  });
  const ticks = [0, last.t / 2, last.t].map((t) => html("span", {}, clock(t)));
  const axis = html("div", { class: "axis", "aria-hidden": "true" }, ...ticks);
  return [...lines, axis, html("span", { class: "total" }, "overall")];
}

/**
 * Someone's share at evenly spaced points; null where they were mostly not heard.
 * @param {Estimate[]} estimates
 */
function shares(estimates) {
  const points = Math.min(estimates.length, MOST_POINTS);
  const edge = (/** @type {number} */ point) => Math.round((point * estimates.length) / points);
  return Array.from({ length: points }, (_, point) => {
    const group = estimates.slice(edge(point), edge(point + 1));
    const heard = group.filter(wasHeard);
    return heard.length * 2 > group.length
      ? sum(heard, ({ talk }) => talk.share) / heard.length
      : null;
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
    return html("span", { class: "stretch hatched", title: "Not heard, or left out", ...place });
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
