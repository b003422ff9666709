# A USB headset for each person:  srr live --config config/headsets.yaml
names: [Left, Middle, Right]

capture:
  device:  # one for each person, in the order of the names
    - Headset One
    - Headset Two
    - Headset Three
