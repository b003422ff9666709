"""From a file's bytes to samples on a true clock. Whose they are is for `sources.files`.

archive ─► view ─► container ─► decoding ─► tracks ─► multitrack
"""
