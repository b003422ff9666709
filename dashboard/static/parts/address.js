/** Addresses on the server. */

const ROOT = new URL("..", import.meta.url);

/**
 * An address on the server, with the token that this page was opened with.
 * @param {string} path From the server's root.
 * @param {Record<string, string | number>} [query]
 */
export function address(path, query = {}) {
  const url = new URL(path, ROOT);
  const token = new URLSearchParams(location.search).get("token");
  if (token) url.searchParams.set("token", token);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
  return url;
}

/**
 * The same, for a websocket.
 * @param {string} path
 * @param {Record<string, string | number>} [query]
 */
export function socketAddress(path, query) {
  const url = address(path, query);
  url.protocol = url.protocol.replace("http", "ws");
  return url;
}
