/** The fields, buttons and dialogs that the home page's panels share. */

import { fill, html } from "../parts/dom.js";
import { withCode } from "../report/pieces.js";

/** @import { Attributes, Child } from "../parts/dom.js" */

export const MOST_PEOPLE = 16;

/** @param {Attributes} [attributes] */
export function textInput(attributes) {
  return html("input", {
    type: "text",
    maxlength: 80,
    autocomplete: "off",
    dir: "auto",
    ...attributes,
  });
}

/** @param {number | null} [value] */
export function peopleInput(value) {
  return html("input", {
    type: "number",
    min: 2,
    max: MOST_PEOPLE,
    placeholder: "Find out",
    value,
  });
}

/**
 * @param {Child} label
 * @param {HTMLElement} input
 */
export function field(label, input) {
  return html("label", { class: "field" }, html("span", {}, label), input);
}

/**
 * A checkbox, and the label that holds it.
 * @param {string} text
 * @param {boolean} checked
 * @param {Attributes} [attributes]
 */
export function tick(text, checked, attributes) {
  const input = html("input", { type: "checkbox", checked, ...attributes });
  return { input, label: html("label", { class: "tick" }, input, text) };
}

/**
 * @param {Child} label
 * @param {() => void} click
 * @param {Attributes} [attributes]
 */
export function button(label, click, attributes) {
  return html("button", { type: "button", click, ...attributes }, label);
}

/** A place for what went wrong, and a way to run work that may go wrong, one piece at a time. */
export class Trouble {
  element = html("p", { class: "problem", role: "alert" });
  #busy = false;

  /** @param {string} message Empty clears it. */
  say(message) {
    fill(this.element, ...withCode(message));
  }

  /** @param {() => Promise<unknown>} work Dropped while earlier work goes on, as on a double click. */
  async run(work) {
    if (this.#busy) return;
    this.#busy = true;
    this.say("");
    await work().catch((error) => this.say(error.message));
    this.#busy = false;
  }
}

/**
 * A form that runs its work when submitted, and shows what goes wrong above its buttons.
 * @param {() => Promise<unknown>} work
 * @param {Child[]} content
 * @param {Child[]} buttons
 */
export function form(work, content, buttons, trouble = new Trouble()) {
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    trouble.run(work);
  };
  const foot = html("div", { class: "tools" }, ...buttons);
  return html("form", { submit }, ...content, trouble.element, foot);
}

/**
 * Ask in a dialog, which closes once its work has succeeded.
 * @param {string} title
 * @param {Child[]} content
 * @param {HTMLButtonElement} confirm
 * @param {() => Promise<unknown>} work
 */
export function confirmed(title, content, confirm, work) {
  const dialog = html("dialog", { "aria-label": title, close: () => dialog.remove() });
  const cancel = button("Cancel", () => dialog.close());
  const done = () => work().then(() => dialog.close());
  dialog.append(form(done, [html("h2", {}, title), ...content], [cancel, confirm]));
  document.body.append(dialog);
  dialog.showModal();
}
