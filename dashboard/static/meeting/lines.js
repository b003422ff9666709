/** Reading a record's text. */

/**
 * The events in a text of JSON lines.
 * @param {string} text
 * @returns {any[]}
 */
export function parseLines(text) {
  return JSON.parse(`[${text.trim().replaceAll("\n", ",")}]`);
}
