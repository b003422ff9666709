"""Voice activity detection (VAD): whether the wearer of each microphone is speaking."""
