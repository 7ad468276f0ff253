"""`seamline download`."""

from typing import Annotated

from typer import Option

from seamline.cli.console import note

Languages = Annotated[
    list[str] | None,
    Option("--language", metavar="XX", help="en unless given. May be repeated, or be 'all'."),
]


def download(language: Languages = None) -> None:
    """Fetch the encoders now, for offline use later."""
    from seamline import analysis
    from seamline.text.language import NAMES, SUPPORTED, language_code

    asked = language or ["en"]
    codes = list(SUPPORTED if "all" in asked else dict.fromkeys(map(language_code, asked)))
    analysis.download(codes)
    note(f"Ready to check {', '.join(NAMES.get(code, code) for code in codes)} offline.")
