capture:
  channels:
  - 1
  - 2
  - 3
  - 4
  device:
  - USB Audio
  raw_channels: null
  raw_encoding: s16le
  raw_rate: null
page:
  microphone_prompts: true
  monologue_after: 150.0
  quiet_after: 180
  wall_roles: false
