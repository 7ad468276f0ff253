import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from seamline.analysis import Checker, check
from seamline.encoders.catalogue import ROBERTA
from seamline.formats.destination import TABLES
from seamline.formats.tables import read_table
from seamline.text.parse import MAX_CHARACTERS
from tests.formats.samples import pdf, word
from tests.texts import BEES


def write(name, content=BEES):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def statuses(outcome):
    return [(record["id"], record["status"]) for record in outcome.records]


def test_the_example_gets_a_report(seamline):
    outcome = seamline("check", "--example")
    assert outcome.status == 0
    assert outcome.out.startswith("essay.txt\n") and "Outline" in outcome.out


def test_json_is_the_apis_record_with_moves_only_on_request(seamline):
    text = f"  {BEES}\r\n\r\nIt’s sweet."
    outcome = seamline("check", write("a.txt", text), "--json")
    assert outcome.out == json.dumps(check(text, id="a.txt").to_dict()) + "\n"
    assert "moves" not in outcome.records[0]
    assert "moves" in seamline("check", "a.txt", "--json", "--moves").records[0]


def test_a_word_files_record_has_the_text_that_its_offsets_index(seamline):
    (record,) = seamline("check", write("a.docx", word("Bees", BEES)), "--json", "--fast").records
    first = record["sentences"][0]
    assert record["text"][first["start"] : first["end"]] == "Our school keeps bees."


def test_page_furniture_does_not_move_a_pdfs_score(seamline):
    sentences = [f"{part}." for part in BEES.removesuffix(".").split(". ")]
    pages = [
        [(72, 800, 9, "Tax Office Gazette"), (72, 700, 11, " ".join(part)), (290, 40, 9, str(n))]
        for n, part in enumerate((sentences[:1], sentences[1:]), 1)
    ]
    (record,) = seamline("check", write("a.pdf", pdf(*pages)), "--json", "--fast").records
    assert record["text"].split() == BEES.split()
    assert not any(seam["flag"] for seam in record["seams"])


def test_a_folder_skips_clutter_and_earlier_output_and_survives_bad_files(seamline):
    write("class/essay 10.txt")
    write("class/essay 2.docx", word(BEES))
    write("class/late/empty.md", "")
    for name in ("~$essay.docx", ".DS_Store", "__MACOSX/a.txt", "photo.png", "bad.docx", "old.doc"):
        write(f"class/{name}", b"\0\1\2")
    write("class/marks.csv", "name,mark\nAnn,4\n")
    for output in ("report.html", "reports/", *(f"results{suffix}" for suffix in TABLES)):
        assert seamline("check", "class", "--fast", "-o", f"class/{output}").status == 0
    outcome = seamline("check", "class", "--fast", "--json")
    assert outcome.status == 0
    assert statuses(outcome) == [
        ("class/bad.docx", "unreadable"),
        ("class/essay 2.docx", "ok"),
        ("class/essay 10.txt", "ok"),
        ("class/late/empty.md", "empty"),
        ("class/marks.csv", "unreadable"),
        ("class/old.doc", "unreadable"),
    ]
    assert all(record["reason"] for record in outcome.records if record["status"] != "ok")
    assert "photo.png" in outcome.err and "6 texts: 3 unreadable, 2 ok, 1 empty" in outcome.err


def test_a_missing_file_stops_no_other(seamline):
    outcome = seamline("check", "gone.txt", write("a.txt"), "gone.csv", "--json", "--fast")
    assert [status for _, status in statuses(outcome)] == ["unreadable", "ok", "unreadable"]


def test_every_row_gets_its_result_in_order(seamline):
    texts = [BEES, "", "  ", "NA", "bees " * (MAX_CHARACTERS // 4), BEES]
    with Path("a.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["id", "text"], *enumerate(texts)])
    records = seamline("check", "a.csv", "--json", "--fast").records
    assert [record["id"] for record in records] == list("012345")
    found = [record["status"] for record in records]
    assert found[:3] + found[4:] == ["ok", "empty", "empty", "too_long", "ok"]
    assert found[3] in ("too_short", "not_prose")


def test_a_text_that_trips_a_bug_stops_no_other(seamline, monkeypatch):
    real = Checker.check

    def tripping(self, text, **options):
        return [][0] if text == "Trip." else real(self, text, **options)

    monkeypatch.setattr(Checker, "check", tripping)
    outcome = seamline("check", write("a.txt", "Trip."), write("b.txt"), "--json", "--fast")
    assert statuses(outcome) == [("a.txt", "unreadable"), ("b.txt", "ok")]
    assert "IndexError" in outcome.records[0]["reason"]


@pytest.mark.parametrize(
    ("piped", "options", "id"),
    [
        (BEES, [], "stdin"),
        (json.dumps({"id": "j", "text": BEES}), [], "j"),
        (f"id;work\nc;{BEES}\n", ["--text", "work"], "c"),
    ],
    ids=["text", "json", "csv"],
)
def test_standard_input(seamline, monkeypatch, piped, options, id):
    stream = io.BufferedReader(io.BytesIO(piped.encode()))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    assert statuses(seamline("check", "-", "--json", "--fast", *options)) == [(id, "ok")]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet", ".jsonl"])
def test_output_carries_the_inputs_columns(seamline, suffix):
    write("a.csv", f"ID,essay,Score\n007,{BEES},1\n1e5,,2\n")
    assert seamline("check", "a.csv", "--fast", "--keep-all", "-o", f"out{suffix}").status == 0
    table = read_table([f"out{suffix}"], text="essay", columns=["input_Score", "score", "status"])
    assert (table.ids, table.texts) == (["007", "1e5"], [BEES, ""])
    assert table.column("input_Score") == ["1", "2"]
    assert table.column("status") == ["ok", "empty"]
    assert float(table.column("score")[0]) == check(BEES, fast=True).score


def test_many_texts_get_a_summary(seamline):
    outcome = seamline("check", write("a.txt"), write("b.txt", ""), "--fast")
    assert "2 texts" in outcome.out and "Outline" not in outcome.out


@pytest.mark.parametrize("form", [[], ["--json"], ["-o", "out.csv"], ["--format", "lines"]])
def test_fail_under(seamline, form):
    score = check(BEES, fast=True).score
    arguments = ["check", write("a.txt"), write("short.txt", "Bees fly."), "--fast", *form]
    assert seamline(*arguments, "--fail-under", score).status == 0
    failed = seamline(*arguments, "--fail-under", min(100, score + 0.05))
    assert failed.status == 1 and "a.txt" in failed.err
    assert seamline(*arguments, "gone.txt", "--fail-under", 0).status == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("chek", "Did you mean 'check'"),
        ("check", "--example"),
        ("check gone.txt", "no file or folder gone.txt"),
        ("check empty", "nothing to read"),
        ("check a.txt --fail-under many", "--fail-under"),
        ("check a.txt --language 12345", "language"),
        ("check a.txt a.csv --text txet", "'id', 'text'"),
        ("check a.txt -o out.pdf", ".html"),
        ("check a.txt -o a.txt/out.csv", "a file, not a folder"),
        ("check a.txt -o -", "--json"),
        ("check a.txt -o notes.docx", "one .docx file"),
        ("check a.csv -o a.csv", "never overwritten"),
        ("check . -o a.csv", "never overwritten"),
        ("check a.docx -o ./a.docx", "never overwritten"),
        ("check a.html -o a.html", "never overwritten"),
        ("check a.csv --format lines", "plain text and Markdown"),
        ("check a.csv --keep id", "--json"),
        ("download --language 12345", "language"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(seamline, arguments, cause):
    files = {"a.txt": BEES, "a.csv": f"id,text\n1,{BEES}", "a.docx": word(BEES), "a.html": BEES}
    before = {Path(write(*file)): Path(file[0]).read_bytes() for file in files.items()}
    Path("empty").mkdir()
    outcome = seamline(*arguments.split())
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert cause in outcome.err
    assert {path: path.read_bytes() for path in Path().iterdir() if path.is_file()} == before


def test_a_file_name_cannot_drive_the_terminal(seamline):
    assert "\x1b" not in seamline("check", "\x1b[2Jgone.txt").err


def test_download_prepares_the_encoders(seamline):
    outcome = seamline("download")
    assert outcome.status == 0 and "English" in outcome.err
    assert "train and score" in seamline("download", "--scorers").err
    assert (ROBERTA.folder() / "model.safetensors").is_file()


def test_one_text_file_loads_no_heavy_library(tmp_path):
    heavy = {"torch", "sklearn", "scipy", "duckdb", "docx", "openpyxl", "pypdfium2", "jinja2"}
    code = (
        "import sys; from seamline.cli.app import main; main(['check', '--example', '--fast']);"
        f"sys.exit(' '.join(set(sys.modules) & {heavy}) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_score_reads_pairs_and_parts_from_a_table_as_it_was_saved(seamline):
    rows = [
        [f"r{n}", "Our school keeps bees.", f"Bee {n} flies. " * (1 + n % 2), n // 20]
        for n in range(40)
    ]
    labels = [f"{1 + n % 2},5" for n in range(40)]
    with Path("a.csv").open("w", newline="", encoding="cp1252") as file:
        table = [[*row, label] for row, label in zip(rows, labels, strict=True)]
        csv.writer(file, delimiter=";").writerows([["ID", "Prima", "Dopo", "Età", "Voto"], *table])
    columns = ["--context", "prima", "--per", "età", "--label", "voto"]
    trained = seamline("train", "a.csv", *columns, "--text", "dopo", "--model", "length", "-o", "m")
    assert trained.status == 0, trained.err
    assert seamline("score", "m", "a.csv", "--text", "dopo", "-o", "out.xlsx").status == 0
    found = read_table(["out.xlsx"], text="signature", columns=["prediction"])
    assert found.column("prediction") == [label.replace(",", ".") for label in labels]
