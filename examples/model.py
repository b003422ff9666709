"""A role model of your own, which goes by each person's share of the last 20 s.

srr live --model examples/model.py
srr evaluate --model examples/model.py --protocol live
"""

import numpy as np

EDGES = [0.01, 0.1, 0.35]  # between four bins of time spent speaking


class TalkTime:
    # A row for each bin: the probabilities of Protagonist, Supporter, Neutral and Gatekeeper.
    table = np.array([[0, 1, 9, 0], [1, 5, 4, 0], [2, 6, 1, 1], [6, 1, 0, 3]]) / 10

    def estimate(self, window):
        """Return probabilities shaped (people, 4)."""
        return self.table[bins(window)]

    def fit(self, windows, roles):
        """Optional. For each window, `roles` holds everyone's label: 0 to 3, or -1 for none."""
        counts = np.ones((4, 4))
        for window, labels in zip(windows, roles, strict=True):
            np.add.at(counts, (bins(window)[labels >= 0], labels[labels >= 0]), 1)
        self.table = counts / counts.sum(axis=1, keepdims=True)


def bins(window):
    return np.digitize(window.speech[-2000:].mean(axis=0), EDGES)  # frames are 10 ms


model = TalkTime()
