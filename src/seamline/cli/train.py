"""`seamline train`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from seamline.cli import console, options
from seamline.cli import training_options as training
from seamline.cli.dataset import dataset_of
from seamline.formats.corpora import read_rows

if TYPE_CHECKING:
    from seamline.models.scorer import Scorer

Folder = Annotated[Path, Option("-o", "--output", metavar="DIR", help="Save the model here.")]
_FEW_HELD_OUT = 50


def train(
    tables: options.Tables,
    label: options.Label,
    output: Folder,
    model: training.ModelName = "default",
    text: options.Text = None,
    id: options.Id = None,
    context: options.Context = None,
    per: options.Per = None,
    group: options.Group = None,
    levels: training.Levels = None,
    scale: training.ScaleOption = None,
    encoder: training.Encoder = None,
    preset: training.Preset = None,
    params: training.Params = None,
    seed: training.Seed = 0,
    language: options.Language = None,
    device: options.Device = "cpu",
    as_json: options.Json = False,
) -> None:
    """Learn raters' scores from a table of texts, and save the model.

    Some rows are held out, to measure its agreement beside a model of length alone.
    """
    table = read_rows(tables, text=text, id=id, context=context, columns=[label, per, group])
    rows = dataset_of(table, label, per, group)
    from seamline.models.saved import check_target

    check_target(output)
    scorer = training.build_scorer(
        model,
        encoder=encoder,
        preset=preset,
        params=params,
        levels=levels,
        scale=scale,
        language=language,
        seed=seed,
        device=device,
    )
    with training.progress_bars() as progress:
        scorer.fit(rows.inputs(), rows.labels, per=rows.per, groups=rows.groups, progress=progress)
    columns = {"text": table.text_column, "label": label, "context": context, "per": per}
    scorer.columns_.update({role: name for role, name in columns.items() if name})
    scorer.save(output)
    for note in scorer.notes_:
        console.note(note)
    if as_json:
        print(json.dumps(_summary(scorer)))
    else:
        _show(scorer)
    console.note(f"Saved the model in {output}.")


def _summary(scorer: "Scorer") -> dict[str, object]:
    parts = [
        {
            "per": name,
            "scale": str(part.scale),
            "rows": part.rows,
            "validation": asdict(part.validation),
            "length_baseline": asdict(part.baseline_validation),
            "details": part.details,
        }
        for name, part in scorer.parts_.items()
    ]
    return {"parts": parts, "notes": scorer.notes_, "signature": scorer.signature_}


def _show(scorer: "Scorer") -> None:
    from rich import box
    from rich.table import Table

    from seamline.models.card import validation_table

    header, *rows = validation_table(scorer.fitted_)
    table = Table(*header, title="Agreement on held-out rows", box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*map(console.one_line, row))
    console.out().print(table)
    if min(part.validation.n for part in scorer.parts_.values()) < _FEW_HELD_OUT:
        console.out().print("Few rows were held out, so these figures are rough.")
