"""Jeon and Strube's segment parser: a stack of segments, driven by changes of focus."""

from dataclasses import dataclass
from typing import Literal

from seamline.encoders.protocol import Floats
from seamline.encoders.vectors import cosines


@dataclass(frozen=True, slots=True)
class Segment:
    """Sentences `first` to `last`, on one topic. `parent` is an earlier segment's index."""

    first: int
    last: int
    parent: int | None
    topic: tuple[str, ...] = ()


def parse_segments(
    backward: Floats,
    preferred: Floats,
    threshold: float,
    *,
    compare: Literal["previous", "stack"],
    cut: Literal["before", "after"],
) -> list[Segment]:
    """Segment sentences by their Cb and Cp vectors, one row each. Cb(0) is the zero vector."""
    count = len(backward)
    holds = cosines(backward, preferred) > threshold
    starts: list[int] = []
    parents: list[int | None] = []
    stack: list[tuple[int, Floats]] = []  # a segment's index, and the sum of its Cb

    def pop_to_match(index: int) -> None:
        while stack:
            focus = backward[index - 1] if compare == "previous" else stack[-1][1]
            if cosines(focus, backward[index]) > threshold:
                return
            stack.pop()

    def push(first: int, last: int) -> None:
        parents.append(stack[-1][0] if stack else None)
        stack.append((len(starts), backward[first : last + 1].sum(0)))
        starts.append(first)

    if cut == "after":  # a segment reaches the stack when it closes
        first = 0
        for index in range(2, count - 1):
            pop_to_match(index)
            if not (stack and holds[index]):
                push(first, index)
                first = index + 1
        if count:
            push(first, count - 1)
    elif count:  # the open segment is the top of the stack
        push(0, 1)
        for index in range(2, count):
            pop_to_match(index)
            if stack and stack[-1][0] == len(starts) - 1 and holds[index]:
                stack[-1] = (stack[-1][0], stack[-1][1] + backward[index])
            else:
                push(index, index)
    return segments_from(starts, parents, count)


def segments_from(starts: list[int], parents: list[int | None], count: int) -> list[Segment]:
    """Segments that cover `count` sentences, given where each starts."""
    stops = [*starts[1:], count] if starts else []
    return [
        Segment(first, stop - 1, parent)
        for first, stop, parent in zip(starts, stops, parents, strict=True)
    ]
