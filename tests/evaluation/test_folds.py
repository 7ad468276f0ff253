import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seamline.errors import SeamlineError
from seamline.evaluation.folds import make_folds, read_folds


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 25)), max_size=60), st.integers(2, 6))
def test_every_row_is_tested_once_and_no_group_is_parted(rows, k):
    labels, groups = np.array(rows + [(0, 100 + x) for x in range(6)]).T
    folds = make_folds(labels, k, groups=groups)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(len(labels)))
    for fold in folds:
        roles = fold.train, fold.validation, fold.test
        assert sorted(np.concatenate(roles)) == list(range(len(labels)))
        assert sum(len(set(groups[x])) for x in roles) == len(set(groups))
        assert len(fold.test)


def test_five_folds_are_60_20_20_with_the_labels_spread_evenly():
    labels = np.repeat([0, 1, 2], [10, 55, 35])
    for fold in make_folds(labels):
        assert [len(x) for x in (fold.train, fold.validation, fold.test)] == [60, 20, 20]
        assert np.bincount(labels[fold.test]).tolist() == [2, 11, 7]


def test_the_seed_decides_the_folds():
    tests = [make_folds(np.arange(40) % 2, seed=seed)[0].test.tolist() for seed in (1, 1, 2)]
    assert tests[0] == tests[1] != tests[2]


def test_too_few_groups():
    with pytest.raises(SeamlineError, match="3 groups of rows are too few"):
        make_folds(np.arange(30) % 2, groups=np.arange(30) % 3)


@pytest.mark.parametrize(
    ("pattern", "roles", "header"),
    [
        ("fold_{n}/{role}_ids.txt", ("train", "dev", "test"), ""),
        ("ids_{role}_fold_{n}.csv", ("train", "valid", "test"), "essay_id,prompt\r\n"),
    ],
)
def test_published_layouts(tmp_path, pattern, roles, header):
    for n, lists in {2: (["007", "b", "other"], ["c"], ["d"]), 10: (["d"], ["b"], ["007"])}.items():
        for role, ids in zip(roles, lists, strict=True):
            path = tmp_path / pattern.format(n=n, role=role)
            path.parent.mkdir(exist_ok=True)
            path.write_text(header + "".join(f"{x}{',1' * bool(header)}\n" for x in ids))
    folds = read_folds(tmp_path, ["007", "b", "c", "d"])
    found = [[x.train.tolist(), x.validation.tolist(), x.test.tolist()] for x in folds]
    assert found == [[[0, 1], [2], [3]], [[3], [1], [0]]]


@pytest.mark.parametrize(
    ("files", "ids", "message"),
    [
        ({"train": "a b", "dev": "c", "test": "a"}, "abc", "'a' two roles"),
        ({"train": "a", "dev": "b", "test": "c"}, "xyz", "--id"),
        ({"train": "a", "test": "c"}, "abc", "no list of validation ids"),
        ({"train": "a", "dev": "b", "test": "c"}, "abca", "'a' is on two rows"),
        ({"notes": "a"}, "abc", "a folder of id lists"),
    ],
)
def test_bad_lists(tmp_path, files, ids, message):
    for name, listed in files.items():
        (tmp_path / f"{name}.txt").write_text(listed.replace(" ", "\n"))
    with pytest.raises(SeamlineError, match=message):
        read_folds(tmp_path, list(ids))
