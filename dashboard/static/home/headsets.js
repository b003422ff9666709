/** The fields for a meeting on headsets: who is on which channel, found by having them speak. */

import { fill, html, set, write } from "../parts/dom.js";
import { icon } from "../parts/marks.js";
import { button, MOST_PEOPLE, textInput, tick } from "./forms.js";
import { channelName, SoundCheck } from "./sound-check.js";

/** @import { Fields, Setup } from "./new-meeting.js" */
/** @import { Input } from "./sound-check.js" */

const ABOUT =
  "Name each person, press Check, and have them say a sentence: that finds their microphone.";

/** One person's line. */
class Seat {
  /** @type {Input | null} */
  input;
  name = textInput();
  choice = html("select");
  verdict = html("p", { class: "note verdict", role: "status" });
  /** @type {(Input | null)[]} */
  #options = [];

  /**
   * @param {string} name
   * @param {Input | null} input
   * @param {{check: (seat: Seat) => void, remove: (seat: Seat) => void}} actions
   */
  constructor(name, input, { check, remove }) {
    this.name.value = name;
    this.input = input;
    this.choice.addEventListener("change", () => {
      this.input = this.#options[this.choice.selectedIndex];
      write(this.verdict, "");
    });
    this.check = button("Check", () => check(this));
    this.remove = button(icon("close"), () => remove(this), { class: "bare" });
    this.element = html("li", {}, this.name, this.choice, this.check, this.remove, this.verdict);
  }

  /**
   * @param {number} number From 1.
   * @param {Input[]} inputs
   */
  draw(number, inputs) {
    const own = (/** @type {Input | null} */ input) => sameInput(input, this.input);
    this.#options = [null, ...inputs, ...(!this.input || inputs.some(own) ? [] : [this.input])];
    const words = this.#options.map((input) =>
      input ? channelName(input) : `Default input, channel ${number}`,
    );
    fill(this.choice, ...words.map((text) => new Option(text)));
    this.choice.selectedIndex = this.#options.findIndex(own);
    set(this.name, { "aria-label": `Name of person ${number}`, placeholder: `Person ${number}` });
    set(this.choice, { "aria-label": `Microphone of person ${number}` });
    set(this.check, { "aria-label": `Check person ${number}` });
    set(this.remove, { "aria-label": `Remove person ${number}` });
  }
}

/**
 * @param {Input | null} a
 * @param {Input | null} b
 */
function sameInput(a, b) {
  return a?.device === b?.device && a?.channel === b?.channel;
}

/**
 * @param {Partial<Setup>} setup
 * @returns {Fields}
 */
export function headsets({ names = [], device = [], channels = [], join = false }) {
  /** @type {Input[]} */
  let inputs = [];
  const soundCheck = new SoundCheck();
  const list = html("ol", { class: "seats" });
  const phones = tick("Let phones join too", join);
  const actions = { check, remove };
  const seats = Array.from({ length: Math.max(names.length, 2) }, (_, i) => {
    const on = device[i] ?? device[0];
    return new Seat(
      names[i] ?? "",
      on && channels[i] ? { device: on, channel: channels[i] } : null,
      actions,
    );
  });
  const add = button("Add a person", () => {
    const seat = new Seat("", null, actions);
    seats.push(seat);
    list.append(seat.element);
    draw();
    seat.name.focus();
  });

  function draw() {
    seats.forEach((seat, i) => {
      seat.draw(i + 1, inputs);
      seat.remove.disabled = seats.length <= 2;
    });
    add.disabled = seats.length >= MOST_PEOPLE;
  }

  /** @param {Seat} seat */
  function remove(seat) {
    seats.splice(seats.indexOf(seat), 1);
    seat.element.remove();
    draw();
    add.focus();
  }

  /** @param {Seat} seat */
  async function check(seat) {
    const asking = "Say a sentence now, while the others are quiet…";
    for (const { verdict } of seats) if (verdict.textContent === asking) write(verdict, "");
    set(seat.verdict, { "data-bad": false });
    write(seat.verdict, asking);
    const take = await soundCheck.take();
    if (!take) return;
    const { input, advice } = take;
    const taken = input && seats.some((other) => other !== seat && sameInput(other.input, input));
    const problem =
      advice || (taken ? "Someone else has this channel too. Each needs their own." : "");
    seat.input = input ?? seat.input;
    set(seat.verdict, { "data-bad": Boolean(problem) });
    write(seat.verdict, problem || "Heard clearly.");
    draw();
  }

  function read() {
    const chosen = seats.flatMap(({ input }) => input ?? []);
    if (chosen.length && chosen.length < seats.length) {
      throw new Error("Some people have no microphone yet. Check each of them, or choose one.");
    }
    return {
      names: seats.map(({ name }) => name.value.trim()),
      device: chosen.map(({ device }) => device),
      channels: chosen.map(({ channel }) => channel),
      join: phones.input.checked,
    };
  }

  fill(list, ...seats.map(({ element }) => element));
  draw();
  const more = html("div", { class: "ticks" }, add, phones.label);
  return {
    element: html(
      "div",
      { class: "fields" },
      html("p", { class: "note" }, ABOUT),
      list,
      more,
      soundCheck.element,
    ),
    read,
    leave: () => soundCheck.stop(),
    offer(devices) {
      inputs = devices.flatMap(({ label, channels }) =>
        Array.from({ length: channels ?? 1 }, (_, i) => ({ device: label, channel: i + 1 })),
      );
      draw();
    },
  };
}
