"""`seamline download`."""

from typing import Annotated

from typer import Option

from seamline.cli.console import note

Languages = Annotated[
    list[str] | None,
    Option("--language", metavar="XX", help="en unless given. May be repeated, or be 'all'."),
]
Scorers = Annotated[
    bool, Option("--scorers", help="Also what train and score need: 500 MB more for English.")
]


def download(language: Languages = None, scorers: Scorers = False) -> None:
    """Fetch the encoders now, for offline use later."""
    from seamline import analysis
    from seamline.text.language import NAMES, SUPPORTED, language_code

    asked = language or ["en"]
    codes = list(SUPPORTED if "all" in asked else dict.fromkeys(map(language_code, asked)))
    analysis.download(codes)
    if scorers:
        from seamline.models.default.model import DefaultModel

        for spec in {x for code in codes for x in DefaultModel.encoders(code).values()}:
            spec.folder()
    tasks = "check, train and score" if scorers else "check"
    note(f"Ready to {tasks} {', '.join(NAMES.get(code, code) for code in codes)} offline.")
