import numpy as np

from comprehension.engine.recent_rows import RecentRows


def test_only_rows_that_were_not_used_lately_are_made():
    recent, made = RecentRows(most_bytes=3 * 8), []

    def make(keys):
        made.extend(keys)
        return np.array([[float(key)] for key in keys])

    for keys in [1, 2, 1], [3, 1], [4], [1, 2], [5, 6, 7, 8]:
        table = recent.table("number", keys, make)
        assert table.ravel().tolist() == keys
        table[:] = 0  # Features change the tables that they are given.
    recent.table("another", [8], make)

    assert made == [1, 2, 3, 4, 2, 5, 6, 7, 8, 8]
