"""One port for the page, the websocket and the meeting's past."""
