/** Requests to `srr room`. Each fails with a sentence that is fit to show. */

import { address } from "../parts/address.js";
import { ask as request } from "../parts/requests.js";

const NO_ANSWER = "srr does not answer. Check that `srr room` is still running.";
const OLD_LINK = "This link is no longer valid. Open the one that `srr room` printed.";

/**
 * The address of a path on the server, with this page's token.
 * @param {string} path
 * @param {[string, string][]} [query]
 */
export function link(path, query = []) {
  const url = address(path);
  for (const [name, value] of query) url.searchParams.append(name, value);
  return url.href;
}

/**
 * A path whose parts are fit for an address.
 * @param {string} path
 */
export function encoded(path) {
  return path.split("/").map(encodeURIComponent).join("/");
}

/**
 * Send JSON, and give the JSON that comes back, if any.
 * @param {"GET" | "POST" | "DELETE"} method
 * @param {string} path
 * @param {{body?: object, query?: Record<string, string | number>}} [options]
 * @returns {Promise<any>}
 */
export async function ask(method, path, { body, query } = {}) {
  const response = await request(method, path, query, body, true).catch((error) => {
    throw refusal(error.status ?? 0, error.message);
  });
  return response.status === 204 ? null : response.json();
}

/**
 * Upload a file. Unlike fetch, XMLHttpRequest tells how much it has sent.
 * @param {string} path
 * @param {File} file
 * @param {(bytes: number) => void} sent
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export function put(path, file, sent, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const xhr = new XMLHttpRequest();
    signal.addEventListener("abort", () => xhr.abort());
    xhr.upload.addEventListener("progress", ({ loaded }) => sent(loaded));
    xhr.addEventListener("loadend", () => {
      const { status, responseText } = xhr;
      if (status >= 200 && status < 300) resolve();
      else reject(refusal(status, responseText));
    });
    xhr.open("PUT", link(path));
    xhr.send(file);
  });
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * @param {number} status 0 if there was no answer.
 * @param {string} text
 */
function refusal(status, text) {
  return new Error(status === 0 ? NO_ANSWER : status === 401 ? OLD_LINK : text.trim());
}
