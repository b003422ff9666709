"""RTTM files of any size, for the page to show."""

import random
from string import ascii_uppercase


def write_rttm(path, turns):
    """`turns` are (who, start, end)."""
    lines = (
        f"SPEAKER {path.stem} 1 {start:.2f} {end - start:.2f} <NA> <NA> {who} <NA> <NA>\n"
        for who, start, end in turns
    )
    path.write_text("".join(lines), encoding="utf-8")
    return path


def discussion(people, seconds, seed=0):
    """Made-up turns, about 3,100 an hour: a chair, changing leaders, and remarks from the rest."""
    chance, ids = random.Random(seed), ascii_uppercase[:people]
    yield from ((who, i / 4, i / 4 + 0.5) for i, who in enumerate(ids))
    t, topic_ends = people / 4 + 1, 0
    while t < seconds - 1:
        if t > topic_ends:
            topic_ends = t + chance.uniform(40, 160)
            weights = [chance.random() ** 5 + 0.01 + 0.1 * (who == "A") for who in ids]
        speaker = chance.choices(ids, weights)[0]
        end = min(t + 0.3 + chance.expovariate(1 / 1.0), seconds)
        yield speaker, t, end
        if chance.random() < 0.55:
            listener = chance.choice(ids.replace(speaker, ""))
            yield listener, (t + end) / 2, min((t + end) / 2 + 0.3, seconds)
        t = end + chance.uniform(0.32, 0.5)
    yield "A", seconds - 0.5, seconds
