"""The analyser, and the events that it makes of turns, roles and microphones."""
