"""Mistakes that a user can mend."""

from importlib.util import find_spec


class SeamlineError(ValueError):
    """A mistake in the input or set-up. The message is one line: the cause, then the fix."""


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Stop with the install command unless the extra's modules are there."""
    if not all(map(find_spec, modules)):
        raise SeamlineError(
            f"{purpose} needs the '{extra}' extra: in Seamline's folder, run "
            f"pip install '.[{extra}]'"
        )
