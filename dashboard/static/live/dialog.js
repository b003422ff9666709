/** A form that opens over the page, and sends commands. */

import { html, set } from "../parts/dom.js";

/** @import { Child } from "../parts/dom.js" */

/**
 * Escape cancels it. While the connection is down it stays open, and cannot be submitted.
 * @param {string} title
 * @param {string} action The label of the button that submits it.
 * @param {() => void} submit
 * @param {...Child} content
 */
export function dialog(title, action, submit, ...content) {
  const confirm = html("button", { class: "primary" }, action);
  const cancel = html("button", { type: "button", click: () => element.close() }, "Cancel");
  const offline = html(
    "p",
    { class: "problem", role: "alert" },
    "Not connected. Keep this open, and try again when the connection is back.",
  );
  const form = html(
    "form",
    { method: "dialog", submit },
    html("h2", {}, title),
    ...content,
    offline,
    html("div", { class: "tools" }, cancel, confirm),
  );
  const element = html("dialog", { "aria-label": title }, form);
  return {
    element,
    /** @param {boolean} connected */
    update(connected) {
      set(confirm, { disabled: !connected });
      set(offline, { hidden: connected });
    },
  };
}
