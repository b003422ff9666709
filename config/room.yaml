# Four people on one audio interface:  srr live --config config/room.yaml
# `srr devices` finds your own device and channels. Every setting is in docs/settings.md.
title: Weekly planning
names: [Window, Door, Screen, Whiteboard]  # in the order of the channels

capture:
  device: USB Audio  # its name, or a part that no other input has
  channels: [1, 2, 3, 4]

lobby: yes  # begin with a sound check; no talk counts until the host presses Start
