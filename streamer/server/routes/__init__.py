"""The routes, by who uses them: watchers, microphones, their owners and the host."""
