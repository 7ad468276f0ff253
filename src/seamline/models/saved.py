"""The saved format: a folder of JSON and arrays, with a model card.

    seamline.json       what the model is; it names the one weights folder that counts
    README.md           the card
    weights-HASH/       fingerprints of the training rows, then a folder for each part

`seamline.json` is replaced last and in one step, so a save that fails leaves the old model whole.
"""

import hashlib
import json
import os
import re
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock
from safetensors.numpy import load_file, save

from seamline.encoders import catalogue
from seamline.encoders.loading import check_device
from seamline.errors import SeamlineError
from seamline.models.card import model_card
from seamline.models.fitted import Fitted
from seamline.models.length import Length
from seamline.models.part import Agreement, Part
from seamline.models.protocol import Setup
from seamline.models.registry import model_class
from seamline.models.review import Limits
from seamline.models.scale import Scale
from seamline.version import __version__

FORMAT = 2
MANIFEST = "seamline.json"
_OURS = re.compile(r"weights-[0-9a-f]{16}|\.saving-\w+")
_LOCK = ".seamline.lock"


def check_target(folder: Path) -> None:
    """Refuse a place where saving would fail, or would replace anything but a model."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise SeamlineError(f"{existing} is a file, and a model is a folder: choose another name.")
    if not os.access(existing, os.W_OK | os.X_OK):
        raise SeamlineError(f"{existing} cannot be written to: choose another folder.")
    if existing == folder and not _is_model(folder):
        names = (path.name for path in folder.iterdir())
        if any(not _OURS.fullmatch(name) and name not in (_LOCK, ".DS_Store") for name in names):
            raise SeamlineError(
                f"{folder} holds other files and is not a Seamline model: "
                "choose a new or empty folder."
            )


def write(fitted: Fitted, folder: Path) -> None:
    """Save a model. Other files that a user keeps in an old model's folder stay."""
    check_target(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / _LOCK), tempfile.TemporaryDirectory("", ".saving-", folder) as scratch:
        draft = Path(scratch) / "weights"
        draft.mkdir()
        (draft / "rows.safetensors").write_bytes(save({"fingerprints": fitted.fingerprints}))
        for index, part in enumerate(fitted.parts.values()):
            for role, model in ("model", part.model), ("baseline", part.baseline):
                (draft / f"{role}-{index}").mkdir()
                model.save(draft / f"{role}-{index}")
        weights = _weights_name(draft)
        manifest = json.dumps(_manifest(fitted, weights), indent=1, ensure_ascii=False)
        (draft.parent / MANIFEST).write_text(manifest + "\n", encoding="utf-8")
        (draft.parent / "README.md").write_text(model_card(fitted), encoding="utf-8")
        mode = (draft.parent / MANIFEST).stat().st_mode  # safetensors writes for its owner only
        for path in _files(draft):
            path.chmod(mode)
            _move(path, folder / weights / path.relative_to(draft))
        for name in MANIFEST, "README.md":
            _move(draft.parent / name, folder / name)
        for path in folder.iterdir():
            if _OURS.fullmatch(path.name) and path.name not in (weights, draft.parent.name):
                shutil.rmtree(path)


def read(folder: Path, device: str) -> Fitted:
    check_device(device)
    manifest = _read_manifest(folder)
    if manifest["format"] > FORMAT:
        raise SeamlineError(
            f"{folder} is in model format {manifest['format']}, and this Seamline reads up to "
            f"{FORMAT}: upgrade Seamline."
        )
    try:
        weights = folder / manifest["weights"]
        if not _OURS.fullmatch(manifest["weights"]) or _weights_name(weights) != weights.name:
            raise SeamlineError(
                f"The weights in {folder} are missing or damaged: copy the whole folder again."
            )
        return _restore(_migrated(manifest), weights, device)
    except (KeyError, TypeError) as error:
        raise SeamlineError(
            f"{folder / MANIFEST} has been changed ({error!r}): restore it, or train again."
        ) from error


def digest(folder: Path) -> str:
    """A hash that changes whenever the saved model does."""
    return hashlib.sha256(json.dumps(_read_manifest(Path(folder))).encode()).hexdigest()


def trained_columns(folder: Path) -> dict[str, str]:
    """The columns that the model was trained with, without loading it."""
    return dict(_read_manifest(folder).get("columns", {}))


def _manifest(fitted: Fitted, weights: str) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "seamline": __version__,
        "model": fitted.name,
        "pairs": fitted.pairs,
        "identity": fitted.identity,
        "weights": weights,
        "language": fitted.setup.language,
        "seed": fitted.setup.seed,
        "options": fitted.setup.options,
        "encoders": {role: asdict(spec) for role, spec in fitted.setup.encoders.items()},
        "parameters": fitted.parameters,
        "columns": fitted.columns,
        "notes": fitted.notes,
        "parts": [
            {
                "per": name,
                "rows": part.rows,
                "scale": asdict(part.scale),
                "limits": asdict(part.limits),
                "validation": asdict(part.validation),
                "baseline_validation": asdict(part.baseline_validation),
                "details": part.details,
            }
            for name, part in fitted.parts.items()
        ],
    }


def _migrated(manifest: dict[str, Any]) -> dict[str, Any]:
    """An older manifest in today's terms, with the same predictions."""
    if manifest["format"] == 1 and manifest["model"] == "default" and not manifest["pairs"]:
        # It set every digression aside, and did not test endings.
        manifest["options"] |= {"digression": 1.0, "ending": 0.0}
    return manifest


def _restore(manifest: dict[str, Any], weights: Path, device: str) -> Fitted:
    kind = model_class(manifest["model"], pairs=manifest["pairs"])
    encoders = {role: catalogue.EncoderSpec(**x) for role, x in manifest["encoders"].items()}
    setup = Setup(manifest["options"], encoders, manifest["language"], manifest["seed"], device)
    parts = {}
    for index, saved in enumerate(manifest["parts"]):
        scale, model, baseline = Scale.from_dict(saved["scale"]), kind(setup), Length(setup)
        model.restore(weights / f"model-{index}", scale)
        baseline.restore(weights / f"baseline-{index}", scale)
        parts[saved["per"]] = Part(
            model,
            baseline,
            scale,
            Limits(**saved["limits"]),
            saved["rows"],
            Agreement(**saved["validation"]),
            Agreement(**saved["baseline_validation"]),
            saved["details"],
        )
    return Fitted(
        manifest["model"],
        manifest["pairs"],
        setup,
        parts,
        load_file(weights / "rows.safetensors")["fingerprints"],
        manifest["identity"],
        manifest["notes"],
        manifest["columns"],
        manifest["parameters"],
    )


def _read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        manifest = None
    if not isinstance(manifest, dict) or not isinstance(manifest.get("format"), int):
        raise SeamlineError(
            f"{folder} is not a Seamline model (it has no readable {MANIFEST}): "
            "give the folder that `seamline train -o` wrote."
        )
    return manifest


def _is_model(folder: Path) -> bool:
    try:
        return "weights" in _read_manifest(folder)
    except SeamlineError:
        return False


def _files(folder: Path) -> list[Path]:
    """Without the hidden files that file managers leave, and in one order on every system."""
    found = (path for path in folder.rglob("[!.]*") if path.is_file())
    return sorted(found, key=lambda path: path.parts)


def _weights_name(folder: Path) -> str:
    return f"weights-{catalogue.digest(*_files(folder))[:16]}"


def _move(source: Path, target: Path) -> None:
    with source.open("r+b") as file:
        os.fsync(file.fileno())
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)
