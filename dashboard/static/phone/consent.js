/** The first screen on a phone: what is measured and kept, a name, and agreeing. */

import { html, set, write } from "../parts/dom.js";
import { logo } from "../parts/marks.js";

/** @import { Invitation } from "../meeting/events.js" */

const MAX_NAME = 80; // as in streamer/settings

/**
 * @param {Invitation} invitation
 * @param {(name: string) => Promise<void>} join Fails with a message for the person.
 */
export function consent({ title, keeps_audio, roles }, join) {
  const name = html("input", {
    required: true,
    maxlength: MAX_NAME,
    pattern: ".*\\S.*",
    dir: "auto",
    autocomplete: "given-name",
  });
  const agree = html("button", { class: "primary" }, "Agree and join");
  const problem = html("p", { class: "problem", role: "alert" });
  const facts = [
    [
      "Measured",
      "When you speak, and your pitch, loudness and pace. Never the words.",
      roles && " From these it estimates the role that you are playing, such as Supporter.",
    ],
    ["Sent", "Your microphone’s sound goes to the host’s computer, and nowhere else."],
    [
      "Kept",
      `The host keeps your name${roles ? ", those measures and your roles" : " and those measures"}. `,
      keeps_audio ? html("b", {}, "The sound is recorded too.") : "The sound is not recorded.",
    ],
    [
      "Seen",
      "The host, and anyone they show their page to, sees everyone’s figures. This phone shows only yours.",
    ],
  ];

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    set(agree, { disabled: true });
    write(problem, "");
    await join(name.value.trim()).catch((error) => write(problem, error.message));
    set(agree, { disabled: false });
  }

  return html(
    "main",
    {},
    html("div", { class: "title" }, logo(), html("h1", { dir: "auto" }, title)),
    html("p", {}, "This phone becomes your microphone. You can mute it or leave at any time."),
    html(
      "dl",
      { class: "panel facts" },
      ...facts.map(([term, ...text]) =>
        html("div", {}, html("dt", {}, term), html("dd", {}, ...text)),
      ),
    ),
    html("form", { submit }, html("label", {}, "Your name", name), problem, agree),
  );
}
