# Talk statistics with no role estimates, and earlier prompts for the facilitator.
roles: no

page:
  quiet_after: 180  # seconds without speaking
  monologue_after: 90  # seconds on the floor
