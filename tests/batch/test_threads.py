import threading

import pytest

from vecbattle.batch.threads import in_shares


@pytest.mark.parametrize("slow_rows", [False, True])
@pytest.mark.parametrize(("count", "threads"), [(0, 2), (255, 2), (256, 2), (1001, 3), (4096, 64)])
def test_shares_cover_every_row_once(count, threads, slow_rows):
    assert sorted(row for share in in_shares(range, count, threads, slow_rows) for row in share) == list(range(count))


def test_others_take_over_from_a_thread_that_is_held_up():
    is_at_end = threading.Event()

    def work(start, stop):
        if stop == 4096:
            is_at_end.set()
        return is_at_end.wait(60) and stop if start == 0 else 0

    assert 0 < sum(in_shares(work, 4096, 2)) < 2048
