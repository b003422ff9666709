/** Requests to the server. */

import { address } from "./address.js";

const PATIENCE_MS = 15_000;

/** The server's answer was no. The message is a sentence for the user. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * Fails with a `Refusal`, or with the browser's own error if there is no answer.
 * @param {"GET" | "POST" | "DELETE"} method
 * @param {string} path
 * @param {Record<string, string | number>} [query]
 * @param {ArrayBuffer | object} [content] An object is sent as JSON.
 * @param {boolean} [patient] Wait however long the answer takes.
 */
export async function ask(method, path, query, content, patient = false) {
  const body = content instanceof ArrayBuffer ? content : JSON.stringify(content);
  const signal = patient ? null : AbortSignal.timeout(PATIENCE_MS);
  const response = await fetch(address(path, query), { method, body, signal });
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response;
}
