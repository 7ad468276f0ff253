from itertools import pairwise
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from seamline.encoders.leanings import members
from seamline.seams.memory import Memory
from seamline.seams.packing import WINDOW_PIECES, ends_of, pack, windows
from seamline.text import damage

QUICK = settings(max_examples=100, derandomize=True, deadline=None)


def sentences_of(lengths):
    rng = Random(0)
    return [ends_of([rng.randrange(5, 30_000) for _ in range(length)]) for length in lengths]


@QUICK
@given(st.lists(st.integers(0, 200), min_size=1, max_size=80))
def test_every_sentence_is_read_with_both_its_neighbours(lengths):
    sentences = sentences_of(lengths)
    layout = windows(sentences)
    assert (layout[0].start, layout[-1].stop) == (0, len(sentences))
    assert all(second.start == first.stop - 2 for first, second in pairwise(layout))
    for window in layout:
        packed = pack(sentences[window.start : window.stop], opener=2, separator=3)
        assert len(packed.ids) <= WINDOW_PIECES + 1
        assert (packed.ids[packed.ends - 1] == 3).all()
        sizes = members(packed.segments).sum(0)
        assert sizes[sizes > 0].tolist() == [1, *(packed.ends - packed.starts)]


def test_an_added_sentence_leaves_most_windows_as_they_were():
    before = sentences_of([Random(x).randint(8, 40) for x in range(400)])
    after = damage.insert(before, [(7, 8, 9)], 3)
    old, new = ({tuple(x[w.start : w.stop]) for w in windows(x)} for x in (before, after))
    assert len(new - old) < len(new) / 3


def test_memory_computes_only_what_it_lacks_and_forgets_the_oldest():
    asked = []
    memory = Memory(2)
    for keys in ("aab", "bc", "ab"):
        values = memory.recall(keys, lambda x: asked.append("".join(x)) or [*map(str.upper, x)])
        assert "".join(values) == keys.upper()
    assert asked == ["ab", "c", "a"]


@QUICK
@given(st.integers(2, 20), st.randoms(use_true_random=False))
def test_damage_keeps_every_sentence(count, rng):
    items = list(range(count))
    shuffled = damage.shuffle(items, Random(rng.random()))
    assert shuffled != items == sorted(shuffled)
    source, target = rng.randrange(count), rng.randrange(count)
    assert damage.move(damage.move(items, source, target), target, source) == items
