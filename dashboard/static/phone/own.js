/** A phone's screen during the meeting: its level, and its owner's talk and role alone. */

import { isUnsure, LOOK } from "../meeting/roles.js";
import { html, refresh, set, write } from "../parts/dom.js";
import { icon, logo, nameOf, row, shareBar } from "../parts/marks.js";
import { meter, showLevel } from "../parts/meter.js";
import { absent, headline, judged, recentShare } from "../parts/verdict.js";
import { clock, duration } from "../parts/words.js";

/** @import { OwnView } from "../meeting/events.js" */
/** @import { Seat } from "./seat.js" */

const STATE_WORDS = {
  lobby: "Sound check: say a few words.",
  listening: "Lay the phone in front of you, screen up.",
  paused: "The host has paused listening.",
  ended: "The meeting has ended, and the microphone is off.",
};

/**
 * @param {Seat} seat
 * @param {() => void} changed The person has asked for something.
 */
export function ownScreen(seat, changed) {
  const act = (/** @type {() => unknown} */ action) => async () => {
    await action();
    changed();
  };
  const title = html("h1", { dir: "auto" });
  const time = html("span", { class: "note" });
  const recording = html("p", { class: "problem" }, "The sound is being recorded.");
  const state = html("strong");
  const advice = html("span");
  const level = html("meter", { min: -70, max: -10, "aria-label": "Microphone level" });
  const [name, light] = [html("h2"), meter()];
  const [verdict, detail] = [html("div", { class: "verdict" }), html("div", { class: "detail" })];
  const head = html("div", { class: "card-head" }, name, light);
  const card = html("section", { class: "card", "aria-label": "You" }, head, verdict, detail);
  const meaning = html("p", { class: "note" });
  const mute = html("button", { click: act(() => seat.mute(!seat.muted)) });
  const leave = html("button", { click: act(() => seat.leave()) }, "Leave");
  const retry = html("button", { class: "primary", click: act(() => seat.retry()) });
  const save = html("a", { class: "button primary" }, "Save my report");
  const element = html(
    "main",
    {},
    html("div", { class: "title" }, logo(), title, time),
    html("div", { class: "panel" }, html("p", { role: "status" }, state, advice), level, recording),
    html("div", { class: "cards", "data-detailed": true, "data-roles": true }, card),
    meaning,
    html("div", { class: "tools" }, mute, leave, retry, save),
  );

  /** @param {boolean} awake The screen is being kept on. */
  function update(awake) {
    const { own, muted, report, microphone, isSending } = seat;
    if (!own) return;
    const stopped = seat.isOver || seat.problem !== undefined;
    const live = isSending && !muted;
    const estimate = own.estimate && { ...own.estimate, unsure: isUnsure(own.estimate) };
    const shown = own.excluded ? null : estimate;
    const [word, sentence] = standing(seat, own);
    write(title, own.title);
    write(time, clock(own.t));
    write(state, word);
    write(advice, live && !awake ? `${sentence} Keep the screen on.` : sentence);
    set(level, { hidden: stopped, value: live && microphone ? Math.round(microphone.level) : -70 });
    set(recording, { hidden: !own.keeps_audio || stopped });
    const speaking = live && own.speaking;
    set(card, {
      "data-speaking": speaking,
      "data-role": shown?.role,
      "data-unsure": shown?.unsure,
    });
    showLevel(light, live ? microphone?.level : null, false);
    refresh(name, [own.name], () => [nameOf(own)]);
    refresh(verdict, [own], () => {
      if (own.excluded) return [absent("excluded")];
      if (estimate?.status === "off") return [recentShare(estimate.talk.share)];
      if (own.state !== "lobby") return judged(estimate ?? undefined, own.state === "ended");
      return [headline(icon("clock"), "Not started", "Nothing is counted yet")];
    });
    refresh(detail, [own], () => [shown && figures(shown.talk)]);
    write(meaning, shown?.role ? `${LOOK[shown.role].word}: ${LOOK[shown.role].meaning}` : "");
    write(mute, muted ? "Unmute" : "Mute");
    set(mute, { hidden: stopped, class: muted && "primary" });
    set(leave, { hidden: stopped });
    write(retry, own.microphone === "left" ? "Join again" : "Start the microphone");
    set(retry, { hidden: !stopped || own.state === "ended" || own.microphone === "removed" });
    set(save, { hidden: !report, href: report, download: `${own.title} - ${own.name}.html` });
  }

  return { element, update };
}

/**
 * @param {Seat} seat
 * @param {OwnView} own
 */
function standing({ connected, problem, muted, isSending }, { state, microphone }) {
  if (state === "ended") return ["Ended", STATE_WORDS.ended];
  if (microphone === "removed") return ["Removed", "The host has removed this microphone."];
  if (microphone === "left") return ["You have left", "The microphone is off."];
  if (problem) return ["Microphone off", problem];
  if (muted) return ["Muted", "Nothing is sent from this phone."];
  if (!connected) return ["Not connected", "Check the Wi-Fi. Trying again…"];
  return isSending ? ["Microphone on", STATE_WORDS[state]] : ["Starting", "One moment…"];
}

/** @param {NonNullable<OwnView["estimate"]>["talk"]} talk */
function figures({ share, share_overall, seconds }) {
  return html(
    "dl",
    { class: "shares" },
    row("Talk now", shareBar(share)),
    row("Overall", shareBar(share_overall)),
    row("Talk time", duration(seconds)),
  );
}
