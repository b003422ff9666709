/** The host's way to the report. It is loaded at once, since a live room's server then stops. */

import { address } from "../parts/address.js";
import { fill, html } from "../parts/dom.js";
import { icon } from "../parts/marks.js";

/**
 * A link that opens the report over the page, from where it can be saved.
 * @param {string} title The meeting's.
 */
export async function reportLink(title) {
  const { href } = address("report.html");
  const response = await fetch(href);
  if (!response.ok) throw new Error(await response.text());
  const copy = URL.createObjectURL(await response.blob());
  const frame = html("iframe", { src: href, title: "Meeting report" });
  const close = html("button", { click: () => viewer.close() }, icon("close"), "Close");
  const save = html("a", { class: "button", href: copy, download: `${title}.html` }, "Save a copy");
  const viewer = html("dialog", { class: "report-viewer", "aria-label": "Report" });
  document.body.append(fill(viewer, html("div", { class: "tools" }, save, close), frame));
  await new Promise((load) => frame.addEventListener("load", load));
  const click = (/** @type {MouseEvent} */ event) => {
    event.preventDefault();
    viewer.showModal();
  };
  return html("a", { class: "button primary", href: copy, click }, "Open the report");
}
