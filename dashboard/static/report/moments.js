/** The list of key moments. A click plays one, or shows it on the timeline where there is no audio. */

import { keyMoments, LEAD_UP } from "../meeting/moments.js";
import { lengthOf } from "../meeting/stretches.js";
import { shareOfTalk } from "../meeting/totals.js";
import { html, refresh, set, write } from "../parts/dom.js";
import { empty, icon, nameOf, panel, roleName } from "../parts/marks.js";
import { clock, duration, percent } from "../parts/words.js";
import { Player } from "./player.js";

/** @import { Track } from "../meeting/events.js" */
/** @import { Meeting } from "../meeting/meeting.js" */
/** @import { Moment } from "../meeting/moments.js" */

/**
 * @param {Meeting} meeting
 * @param {Track[]} audio
 * @param {(t: number | null) => void} goTo Moves the timeline's cursor.
 * @param {Element} timeline
 */
export function momentList(meeting, audio, goTo, timeline) {
  const moments = keyMoments(meeting);
  const problem = html("p", { class: "problem", role: "alert" });
  const player = new Player(audio, (t) => {
    goTo(t);
    showButtons();
  });
  const buttons = moments.map((moment) => html("button", { click: () => choose(moment) }));

  /** @param {Moment} moment */
  function choose(moment) {
    write(problem, "");
    if (!audio.length) {
      goTo(moment.start);
      timeline.scrollIntoView({ block: "nearest" });
    } else if (player.playing === moment) {
      player.stop();
    } else {
      player.play(moment).catch((error) => {
        write(problem, error.message);
        problem.scrollIntoView({ block: "nearest" });
      });
    }
  }

  function showButtons() {
    moments.forEach((moment, i) => {
      const playing = player.playing === moment;
      const verb = playing ? "Stop" : audio.length ? "Play" : "Show";
      set(buttons[i], {
        "aria-label": `${verb} ${clock(moment.start)}`,
        class: playing && "primary",
      });
      refresh(buttons[i], [playing], () => [
        audio.length > 0 && icon(playing ? "stop" : "play"),
        clock(moment.start),
      ]);
    });
  }

  showButtons();
  const items = moments.map((moment, i) => html("li", {}, buttons[i], inWords(meeting, moment)));
  const what = meeting.model ? "Where people leave the Neutral role." : "The longest turns.";
  const note = audio.length ? what : `${what} There is no audio to play.`;
  const list = items.length
    ? html("ol", {}, ...items)
    : empty("Nothing stands out in this meeting.");
  return panel("moments", "Key moments", note, list, problem);
}

/**
 * @param {Meeting} meeting
 * @param {Moment} moment
 */
function inWords(meeting, moment) {
  const { person, role, neutralFor } = moment;
  const length = duration(lengthOf(moment));
  const share = percent(shareOfTalk(meeting, person, [moment]));
  const before = neutralFor >= LEAD_UP / 2 ? " Mostly Neutral before." : "";
  const text = role
    ? `For ${length}, with ${share} of the talk.${before}`
    : `One turn of ${length}.`;
  const title = html("p", { class: "moment-title" }, nameOf(person), role && roleName(role));
  return html("div", {}, title, html("p", { class: "note" }, text));
}
