from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from seamline.encoders.cache import Cache

MATRIX = np.arange(6, dtype=np.float32).reshape(2, 3).T


def never():
    raise RuntimeError("computed again")


def test_an_entry_is_computed_once_and_keys_do_not_run_together(tmp_path):
    Cache(tmp_path).fetch(["a", "b"], lambda: {"x": MATRIX})
    assert np.array_equal(Cache(tmp_path).fetch(["a", "b"], never)["x"], MATRIX)
    with pytest.raises(RuntimeError):
        Cache(tmp_path).fetch(["ab"], never)


@pytest.mark.parametrize("kept", [0, 5, -4])
def test_an_entry_that_was_cut_short_is_computed_again(tmp_path, kept):
    cache = Cache(tmp_path)
    cache.fetch(["a"], lambda: {"x": MATRIX})
    (entry,) = tmp_path.glob("*/*")
    entry.write_bytes(entry.read_bytes()[:kept])
    cache.fetch(["a"], lambda: {"x": MATRIX + 1})
    assert np.array_equal(cache.fetch(["a"], never)["x"], MATRIX + 1)


def test_writers_can_share_a_folder(tmp_path):
    def fetch(number):
        return Cache(tmp_path).fetch([str(number // 8)], lambda: {"x": np.full(9999, number // 8)})

    with ThreadPoolExecutor(8) as pool:
        totals = [int(arrays["x"].sum()) for arrays in pool.map(fetch, range(80))]
    assert totals == [9999 * (number // 8) for number in range(80)]
    assert len(list(tmp_path.glob("*/*"))) == 10
