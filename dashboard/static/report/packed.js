/** Reading the meetings that dashboard/report.py packed into this file. */

import { parseLines } from "../meeting/lines.js";
import { Meeting } from "../meeting/meeting.js";

/** @import { Opening, Turn } from "../meeting/events.js" */

export function packedMeetings() {
  return Promise.all([...document.querySelectorAll('script[type="application/gzip"]')].map(unpack));
}

/** @param {Element} script */
async function unpack(script) {
  const packed = await fetch(`data:application/gzip;base64,${script.textContent}`);
  const lines = new Response(packed.body?.pipeThrough(new DecompressionStream("gzip")));
  const [first, ...events] = parseLines(await lines.text());
  /** @type {Opening & {audible?: boolean, missing?: number}} */
  const header = first;
  const meeting = new Meeting(header);
  for (const event of events) meeting.add(event);
  const cutShort = !meeting.ended;
  meeting.ended = true;
  /** @type {Turn[]} */
  const turns = events.filter(({ type }) => type === "turn");
  return { meeting, header, turns, cutShort };
}
