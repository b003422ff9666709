// Prints each role update of a meeting, and misses none if the connection drops.
//
//   node examples/client.mjs "http://127.0.0.1:8765/"    # the link that srr printed
//
// `follow` works unchanged in a browser.

/**
 * Calls `onEvent` with the meeting's events, from its start to its end.
 * @param {string} link
 * @param {string} types
 * @param {(event: any) => void} onEvent
 */
function follow(link, types, onEvent, since = 0, failures = 0) {
  const url = new URL(link.replace(/^http/, "ws"));
  url.pathname = "/ws";
  url.searchParams.set("types", types);
  url.searchParams.set("since", String(since));
  const socket = new WebSocket(url);
  let [latest, failed, done] = [since, failures + 1, false];

  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    failed = 0;
    for (const event of message.type === "hello" ? message.history : [message]) {
      latest = event.seq ?? latest;
      done = event.type === "end";
      if (done) socket.close();
      else onEvent(event);
    }
  };
  socket.onerror = socket.onclose = () => {
    if (done) return;
    done = true;
    if (failed === 30) throw new Error(`No meeting answers at ${url.origin}`);
    setTimeout(() => follow(link, types, onEvent, latest, failed), 1000);
  };
}

follow(process.argv[2], "roles", ({ t, people }) => {
  const roles = [];
  for (const { participant, role, status } of people)
    roles.push(`${participant}=${role ?? status}`);
  console.log(`${t} ${roles.join(" ")}`);
});
