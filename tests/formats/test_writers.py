import csv
import json

import duckdb
import pytest
from openpyxl import load_workbook

from seamline.errors import SeamlineError
from seamline.formats.destination import TABLES, check_destination, replacing
from seamline.formats.tables import read_table
from seamline.formats.writers import write_rows
from tests.texts import BEES

ROWS = [
    {"id": "007", "text": f'{BEES}\nZoë said "yes", twice.', "score": None},
    {"id": "1e5", "text": "A bell \x07 and _x0041_.", "score": 71.5, "late": -2},
    {"id": "2024-05-01", "text": "NA", "score": 60},
]
FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", " =1"]


@pytest.mark.parametrize("suffix", [*TABLES, ".csv.gz", ".jsonl.gz"])
def test_every_format_reads_back(tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    write_rows(path, ROWS)
    table = read_table([path], columns=["score", "late"])
    assert table.ids == [row["id"] for row in ROWS]
    assert table.texts == [row["text"] for row in ROWS]
    assert table.column("score") == ["", "71.5", "60"]
    assert table.column("late") == ["", "-2", ""]
    assert [file.name for file in tmp_path.iterdir()] == [path.name]


def test_a_formula_stays_text_in_csv_and_a_number_stays_a_number(tmp_path):
    write_rows(tmp_path / "a.csv", [{"=name": cell} for cell in [*FORMULAS, "-1.5", -2]])
    with (tmp_path / "a.csv").open(newline="") as file:
        cells = [cell for (cell,) in csv.reader(file)]
    assert cells == [f"'{cell}" for cell in ["=name", *FORMULAS]] + ["-1.5", "-2"]


def test_a_workbook_holds_no_formula_and_cuts_nothing_in_silence(tmp_path):
    write_rows(tmp_path / "a.xlsx", [{"id": x} for x in [*FORMULAS, 2**60, "a" * 40_000]])
    *cells, long = [cell for (cell,) in load_workbook(tmp_path / "a.xlsx").active][1:]
    assert [(x.value, x.data_type) for x in cells] == [(x, "s") for x in [*FORMULAS, str(2**60)]]
    assert "cut here" in long.value[-60:]


def test_parquet_types_hold_even_where_every_value_is_null(tmp_path):
    write_rows(tmp_path / "a.parquet", [{"id": "2024-05-01", 'a "b"': 1}], {"score": float})
    table = duckdb.read_parquet(str(tmp_path / "a.parquet"))
    types = dict(zip(table.columns, map(str, table.types), strict=True))
    assert types == {"score": "DOUBLE", "id": "VARCHAR", 'a "b"': "BIGINT"}


def test_json_is_one_list(tmp_path):
    write_rows(tmp_path / "a.json", iter(ROWS))
    assert json.loads((tmp_path / "a.json").read_text()) == ROWS


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.csv", "old")]


def test_an_input_is_known_under_another_name(tmp_path):
    (tmp_path / "a.csv").write_text("text")
    (tmp_path / "link.csv").symlink_to(tmp_path / "a.csv")
    with pytest.raises(SeamlineError, match="never overwritten"):
        check_destination(tmp_path / "link.csv", [tmp_path / "a.csv"], TABLES)
