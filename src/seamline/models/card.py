"""The model card: what a saved scorer is, how well it did, and where it must not be trusted."""

import html
import re

from seamline.models.fitted import Fitted
from seamline.version import __version__

_LIMITS = """\
## Limits

- It has learnt these raters' habits, on these tasks and writers, biases included.
- Before relying on it, run `seamline evaluate` on fresh rows, with `--by` for subgroups.
- A person should read every text that it flags.
- The folder holds no training texts. It does hold numbers derived from them, and may hold a
  vocabulary, so share it with the care that the texts need.
"""


def validation_table(fitted: Fitted) -> list[list[str]]:
    """A header, then the model and the length baseline for each part."""
    rows = [["Part", "Model", "Scale", "Held out", "QWK", "r", "Exact"]]
    for name, part in fitted.parts.items():
        results = {fitted.name: part.validation, "length": part.baseline_validation}
        for model, result in results.items():
            measures = (result.qwk, result.pearson, result.accuracy)
            figures = ["–" if x is None else f"{x:.3f}" for x in measures]
            rows.append([name or "", model, str(part.scale), f"{result.n:,}", *figures])
    return [row[1:] for row in rows] if None in fitted.parts else rows


def model_card(fitted: Fitted) -> str:
    header, *rows = [" | ".join(map(_escape, row)) for row in validation_table(fitted)]
    setup = fitted.setup
    facts = {
        "Judges": "whether a text follows its context" if fitted.pairs else "essays",
        "Label": fitted.columns.get("label"),
        "Language": setup.language,
        "Training rows": f"{sum(part.rows for part in fitted.parts.values()):,}",
        "Encoders": ", ".join(f"{x.name} at {x.revision}" for x in setup.encoders.values()),
        "Options": ", ".join(f"{key}={value}" for key, value in setup.options.items()),
        "Seed": str(setup.seed),
        "Trained with": f"Seamline {__version__}, on {setup.device}",
    }
    lines = [
        f"# Seamline scorer: {fitted.name}",
        "",
        "Run it with `seamline score THIS_FOLDER INPUT`.",
        "",
        *(f"- {name}: {_escape(fact)}" for name, fact in facts.items() if fact),
        *(f"- {_escape(note)}" for note in fitted.notes),
        "",
        "## Agreement on held-out rows",
        "",
        f"| {header} |",
        "|---" * (header.count(" | ") + 1) + "|",
        *(f"| {row} |" for row in rows),
        "",
        _LIMITS,
    ]
    return "\n".join(lines)


def _escape(text: str) -> str:
    return re.sub(r"([\\|`*\[\]])", r"\\\1", html.escape(" ".join(text.split()), quote=False))
