"""TOEFL11 and the New York Times corpus, read from their licensed folders as tables."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from xml.etree import ElementTree

from seamline.errors import SeamlineError
from seamline.formats.columns import Columns
from seamline.formats.streams import encoding_of
from seamline.formats.tables import Table, read_table

_TOEFL_INDEXES = ("data/text/index.csv", "text/index.csv", "index.csv")
_NYT_QUALITIES = {"typical": "typical", "verygood": "very good"}
_NYT_NAME = re.compile(r"(\d{4})_(\d\d)_(\d\d)_(\d+)\.xml")


def read_rows(
    paths: Sequence[str | Path],
    *,
    text: str | None = None,
    id: str | None = None,
    context: str | None = None,
    columns: Iterable[str | None] = (),
    lists: Path | None = None,
) -> Table:
    """Read tables, or one corpus's folder. `lists` holds the NYT lists, if that folder does not."""
    folders = [Path(path) for path in paths if Path(path).is_dir()]
    if not folders:
        return read_table(paths, text=text, id=id, context=context, columns=columns)
    folder, names = folders[0], [name for name in columns if name]
    indexes = (folder / name for name in _TOEFL_INDEXES)
    index = next((x for x in indexes if x.is_file() and (x.parent / "responses").is_dir()), None)
    if index is None and not any(folder.glob("data/[12][0-9][0-9][0-9]")):
        raise SeamlineError(
            f"{folder} is a folder, and neither TOEFL11 (data/text/index.csv) nor the NYT corpus "
            "(data/1987 and so on): name the table files themselves."
        )
    if len(paths) > 1 or context:
        raise SeamlineError(f"The corpus in {folder} is read alone, and has no --context.")
    return read_toefl11(index, names) if index else read_nyt(folder, lists or folder, names)


def read_toefl11(index: Path, columns: Sequence[str]) -> Table:
    """The index's columns, and the untokenised essays. Ids are as the published folds list them."""
    listed = read_table([index], text="Filename", columns=columns)
    files = [index.parent / "responses" / "original" / Path(x.strip()).name for x in listed.texts]
    _require(files, "Unpack the whole corpus.")
    texts = []
    for file in files:
        data = file.read_bytes()
        texts.append(data.decode(encoding_of(data)))
    return Table([file.stem for file in files], texts, None, listed.places, "text", listed.columns)


def read_nyt(folder: Path, lists: Path, columns: Sequence[str]) -> Table:
    """The listed articles, with the columns `article` and `quality`, which a list's name gives."""
    available = Columns(["article", "quality"], [])
    chosen = {name: available.named(name)[0] for name in columns}
    ids, files, places = [], [], []
    cells: dict[str, list[str]] = {"article": [], "quality": []}
    for prefix, quality in _NYT_QUALITIES.items():
        found = sorted(lists.glob(f"{prefix}_*.list"))
        if not found:
            raise SeamlineError(
                f"The NYT articles are chosen and labelled by lists such as {prefix}_trn.list: "
                f"name their folder with --folds, or copy them into {folder}."
            )
        for path in found:
            for name in path.read_text(encoding="utf-8-sig", errors="replace").split():
                if not (match := _NYT_NAME.fullmatch(name)):
                    raise SeamlineError(f"{path} lists {name[:60]!r}, not a YYYY_MM_DD_id.xml.")
                year, month, day, article = match.groups()
                ids.append(name)
                files.append(folder / "data" / year / month / day / f"{article}.xml")
                places.append(path.name)
                cells["article"].append(article)
                cells["quality"].append(quality)
    _require(files, "Unpack each month's archive inside its year's folder.")
    texts = [_article_text(file) for file in files]
    return Table(ids, texts, None, places, "text", {k: cells[x] for k, x in chosen.items()})


def _article_text(file: Path) -> str:
    """The full text only: the lead paragraph's own block repeats its start."""
    try:
        paragraphs = ElementTree.parse(file).findall(".//body.content/block[@class='full_text']/p")
    except ElementTree.ParseError as error:
        raise SeamlineError(f"{file} is damaged ({error}): unpack it again.") from None
    return "\n\n".join(" ".join("".join(p.itertext()).split()) for p in paragraphs)


def _require(files: Sequence[Path], fix: str) -> None:
    if missing := [file for file in files if not file.is_file()]:
        count = f"{len(missing):,} of the {len(files):,} listed files"
        raise SeamlineError(f"The corpus lacks {count}, such as {missing[0]}. {fix}")
