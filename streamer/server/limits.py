"""What the server allows its clients. docs/sharing.md states each of these."""

MAX_MESSAGE = 256 * 1024
"""Bytes in a message to a client."""
MAX_COMMAND = 4 * 1024
"""Bytes in a message from a client."""
COMMANDS_A_SECOND = 10
COMMAND_BURST = 50
MAX_CLIENTS = 2000
"""Open websockets."""
MAX_CONNECTIONS = MAX_CLIENTS + 500
"""With HTTP requests and unfinished handshakes."""
MAX_DOWNLOADS = 16
"""Responses from /events and /audio under way at once."""
EVENTS_PAGE = 2 * 1024 * 1024
"""Bytes in a response from /events."""
MAX_AUDIO_SECONDS = 30
STALL_SECONDS = 30
"""A client that takes nothing for so long is dropped."""
SEND_BUFFER = 64 * 1024
"""The system's buffer for each client. A large one would hold minutes of stale levels."""
