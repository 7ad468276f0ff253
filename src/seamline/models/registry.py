"""The models by name, and the set-up that a user's choices give one."""

import math
from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from seamline.encoders.catalogue import resolve
from seamline.errors import SeamlineError, require_extra
from seamline.models.protocol import Model, Setup

PAPER_ENCODER = "xlnet/xlnet-base-cased"
ESSAY_MODELS = {
    "default": "default.model:DefaultModel",
    "centering": "paper.centering:Centering",
    "tree-transformer": "paper.tree_transformer:TreeTransformer",
    "averaged": "paper.averaged:Averaged",
    "liu-lapata": "paper.liu_lapata:LiuLapata",
    "mesgar-strube": "paper.mesgar_strube:MesgarStrube",
    "dong": "paper.dong:Dong",
    "seams": "pairs.passage:PassageModel",
    "length": "length:Length",
}
PAIR_MODELS = {
    "default": "pairs.default:DefaultPairModel",
    "galletti": "pairs.galletti:Galletti",
    "overlap": "pairs.overlap:Overlap",
    "length": "length:Length",
}


def model_class(name: str, *, pairs: bool) -> type[Model[Any]]:
    """Import the model, or say what stands in the way."""
    models = PAIR_MODELS if pairs else ESSAY_MODELS
    if name not in models:
        if name in PAIR_MODELS:
            raise SeamlineError(f"The model {name!r} judges pairs: name their --context column.")
        task = "for pairs" if pairs else "for essays"
        raise SeamlineError(f"There is no model {name!r} {task}: choose {', '.join(models)}.")
    if models[name].startswith("paper."):  # their modules import torch
        require_extra("train", f"The model {name!r}", "torch")
    chosen: type[Model[Any]] = resolve_name(f"seamline.models.{models[name]}")
    if chosen.needs:
        require_extra(chosen.needs[0], f"The model {name!r}", *chosen.needs[1:])
    return chosen


def set_up(
    model: type[Model[Any]],
    *,
    encoder: str | None,
    preset: str | None,
    params: Mapping[str, Any] | None,
    language: str,
    device: str,
) -> Setup:
    """The model's defaults, then the preset, then the user's own choices."""
    if preset not in (None, "paper"):
        raise SeamlineError(f"There is no preset {preset!r}: the only one is paper.")
    options = {**model.defaults, **model.presets.get(preset or "", {})}
    for key, value in (params or {}).items():
        name = key.strip().replace("-", "_")
        if name not in options:
            known = f"choose among {', '.join(options)}" if options else "it has none"
            raise SeamlineError(f"The model has no parameter {key!r}: {known}.")
        options[name] = _typed(name, value, type(options[name]))
    encoders = model.encoders(language)
    # A model without an encoder ignores the choice, so that `compare` can include it.
    if "main" in encoders and (chosen := encoder or (preset and model.preset_encoder(preset))):
        encoders["main"] = resolve(str(chosen))
    return Setup(options, encoders, language, device=device)


def _typed(name: str, value: object, kind: type) -> Any:
    text = str(value).strip()
    try:
        if kind is bool:
            return {"true": True, "false": False, "yes": True, "no": False}[text.lower()]
        typed = kind(text)
        if kind is str or (math.isfinite(typed) and typed >= 0):
            return typed
    except (KeyError, ValueError):
        pass
    wanted = {bool: "true or false", int: "a whole number, 0 or more"}
    raise SeamlineError(
        f"The parameter {name} is {text!r}: it takes {wanted.get(kind, 'a number, 0 or more')}."
    )
