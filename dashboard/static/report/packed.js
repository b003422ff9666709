/** Reading the meetings that dashboard/report.py packed into this file. */

import { parseLines } from "../meeting/lines.js";
import { Meeting } from "../meeting/meeting.js";

/** @import { Header, Role } from "../meeting/events.js" */

/**
 * @typedef {object} Group The totals that a person's own report has of the rest. Times are seconds.
 * @property {number} length
 * @property {number} people
 * @property {number} talk
 * @property {number} share This person's, of the talk.
 * @property {Record<Role, number> | null} roles
 *
 * @typedef {object} Extras What each kind of document adds to a meeting's header.
 * @property {boolean} [audible] The meeting had audio that outlasted it.
 * @property {number} [missing] The lines that its record has lost.
 * @property {Record<string, string>} [keys] For each id, who that is across meetings.
 * @property {Group} [group]
 */

export function packedMeetings() {
  return Promise.all([...document.querySelectorAll('script[type="application/gzip"]')].map(unpack));
}

/** @param {Element} script */
async function unpack(script) {
  const packed = await fetch(`data:application/gzip;base64,${script.textContent}`);
  const lines = new Response(packed.body?.pipeThrough(new DecompressionStream("gzip")));
  const [first, ...events] = parseLines(await lines.text());
  /** @type {Header & Extras} */
  const header = first;
  const meeting = new Meeting(header);
  for (const event of events) meeting.add(event);
  const cutShort = !meeting.ended;
  meeting.ended = true;
  return { meeting, header, cutShort };
}
