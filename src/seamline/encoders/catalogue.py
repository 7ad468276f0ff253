"""Which encoder, exactly: a hub name at a commit, or a folder with the hash of its files."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from seamline.encoders import hub
from seamline.errors import SeamlineError


@dataclass(frozen=True, slots=True)
class EncoderSpec:
    name: str
    revision: str

    def __str__(self) -> str:
        return f"{Path(self.name).name}@{self.revision[:7]}"

    def folder(self) -> Path:
        """The model's files, fetched if they are missing."""
        if not Path(self.name).is_absolute():
            return hub.fetch(self.name, self.revision)
        if resolve(self.name) != self:
            raise SeamlineError(f"the encoder in {self.name} has changed: restore it, or retrain")
        return Path(self.name)


MINILM = EncoderSpec(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
)
ALBERT = EncoderSpec("albert/albert-base-v2", "8e2f239c5f8a2c0f253781ca60135db913e5c80c")
ROBERTA = EncoderSpec("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b")
MULTILINGUAL_MINILM = EncoderSpec(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)
MBERT = EncoderSpec(
    "google-bert/bert-base-multilingual-cased", "3f076fdb1ab68d5b2880cb87a0886f315b8146f8"
)
STANDARD = MINILM, ALBERT, ROBERTA, MULTILINGUAL_MINILM, MBERT  # all of them run as int8 graphs


def sentence_spec(language: str | None) -> EncoderSpec:
    """The sentence encoder for a language."""
    return MINILM if language == "en" else MULTILINGUAL_MINILM


def resolve(name: str) -> EncoderSpec:
    """Pin a folder, a hub name, or `name@revision`."""
    folder = Path(name).expanduser()
    if (folder / "config.json").is_file():
        files = sorted(x for x in folder.iterdir() if x.is_file() and not x.name.startswith("."))
        return EncoderSpec(str(folder.resolve()), digest(*files))
    if folder.is_absolute() or folder.exists() or name.startswith("."):
        raise SeamlineError(f"{name} is not an encoder's folder: it has no config.json")
    for spec in STANDARD:
        if name in (spec.name, spec.name.partition("/")[2]):
            return spec
    name, _, revision = name.partition("@")
    return EncoderSpec(name, hub.fetch(name, revision or "main").name)


def digest(*files: Path) -> str:
    """A hash of the files' contents."""
    total = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()
