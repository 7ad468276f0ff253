"""Why one file or row cannot be read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from seamline.errors import SeamlineError
from seamline.text.document import Document, Status


class Unreadable(SeamlineError):
    """A fault of one file or row. `check` and `score` give it a status and go on."""

    status: Status = "unreadable"

    def document(self) -> Document:
        """An empty document that carries this fault as its status and reason."""
        return Document("", (), (), None, None, self.status, str(self))


class TooLong(Unreadable):
    """A file or row past a stated limit."""

    status = "too_long"


def some_of(names: Sequence[str], total: int) -> str:
    """Such as "a, b and 3 more"."""
    more = total - len(names)
    return ", ".join(names) + (f" and {more:,} more" if more else "")


@contextmanager
def damage_reported(kind: str) -> Iterator[None]:
    """Turn whatever a parser raises on a damaged file into one message."""
    try:
        yield
    except SeamlineError:
        raise
    except Exception as error:  # parsers of binary formats raise every type there is
        raise Unreadable(
            f"The file is damaged or is not {kind}. Save or download it again."
        ) from error
