import csv
import gzip
import io
import json
import os
import threading

import duckdb
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from seamline.errors import SeamlineError
from seamline.formats import delimited, inputs, json_rows
from seamline.formats.inputs import Inputs
from seamline.formats.items import Selection
from seamline.formats.tables import read_table
from tests.formats.samples import workbook
from tests.texts import BEES

QUOTING = 'Zoë said "hello", then left; it’s a café.\nShe came back the next day.'
HEADER = ["id", "essay", "score"]
ROWS = [
    ["007", BEES, "1.5"],
    ["1e5", QUOTING, "3"],
    ["c", "Rain fell all night on the hills.", "2"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def as_csv(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def items(path, **columns):
    return list(Inputs([str(path)], Selection(**columns)))


SAVED_FORMS = {
    "plain.csv": as_csv(),
    "semicolons.csv": as_csv(delimiter=";"),
    "tabs.csv": as_csv(delimiter="\t"),
    "pipes.csv": as_csv(delimiter="|"),
    "crlf.CSV": as_csv(lineterminator="\r\n"),
    "cr.csv": as_csv(lineterminator="\r"),
    "mixed-ends.csv": as_csv([HEADER], lineterminator="\r\n") + as_csv(ROWS),
    "quoted.csv": as_csv(quoting=csv.QUOTE_ALL),
    "padded.csv": as_csv(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "spark.csv": as_csv().replace('""', '\\"'),
    "bom.csv": as_csv().encode("utf-8-sig"),
    "windows-1252.tsv": as_csv(delimiter="\t").encode("cp1252"),
    "unicode-text.txt": as_csv(delimiter="\t").encode("utf-16"),
    "title.csv": "Essays of class 7B, autumn\n\n" + as_csv(),
    "padded-title.csv": "Essay,,\n,,\n" + as_csv(),
    "export-details.csv": "Exported,2024-05-01\nBy,Office\n\n" + as_csv(),
    "sep-line.csv": "sep=;\n" + as_csv(delimiter=";"),
    "blank-rows.csv": as_csv([HEADER, ROWS[0], [], ["  "], ["", "", ""], *ROWS[1:], []]),
    "units-and-totals.csv": as_csv([HEADER, ["", "", "(1-5)"], *ROWS, ["Total", "", "6.5"]]),
    "trailing-separator.csv": as_csv([HEADER, *([*row, ""] for row in ROWS)]),
    "header-case.csv": as_csv([["ID ", " Essay", "SCORE"], *ROWS]),
    "fenced.csv": f"```csv\n{as_csv()}```\n",
    "[a]*.csv.gz": gzip.compress(as_csv().encode()),
    "book.xlsx": workbook(Marks=[HEADER, *ROWS]),
    "titled.xlsx": workbook(Notes=[["Read me"], [BEES]], Marks=[["7B"], [], HEADER, *ROWS, []]),
    "lines.jsonl": LINES,
    "windows.jsonl": LINES.replace("}\n", "}\r\n\r\n").encode("utf-16"),
    "bom.ndjson": LINES.encode("utf-8-sig"),
    "lines.json.gz": gzip.compress(LINES.encode()),
    "list.jsonl": json.dumps(RECORDS, indent=1),
    "wrapped.json": json.dumps({"version": 1, "data": RECORDS}),
    "lines": LINES,
    "lines.txt": LINES,
    "lists.json": json.dumps({name: [x[name] for x in RECORDS] for name in HEADER}),
    "pandas.json": json.dumps({name: dict(enumerate(x[name] for x in RECORDS)) for name in HEADER}),
    "pandas-split.json": json.dumps({"columns": HEADER, "index": [0, 1, 2], "data": ROWS}),
    "by-id.json": json.dumps(
        {x["id"]: {"essay": x["essay"], "score": x["score"]} for x in RECORDS}
    ),
}


@pytest.mark.parametrize("name", SAVED_FORMS)
def test_every_way_of_saving_gives_the_clean_table(saved, name):
    table = read_table([saved(name, SAVED_FORMS[name])], columns=["score"])
    assert [*map(list, zip(table.ids, table.texts, table.column("score"), strict=True))] == ROWS


def test_parquet_with_nested_columns_and_pattern_characters_in_its_name(tmp_path):
    path = tmp_path / "shard[1].parquet"
    duckdb.execute(
        "COPY (SELECT 7 AS id, {'body': $text} AS page, now() AS seen) TO $path",
        {"text": BEES, "path": str(path)},
    )
    (item,) = items(path, keep=("seen",))
    assert (item.id, item.text) == ("7", BEES)
    assert item.kept["seen"].startswith("20")


def test_decimal_commas_reach_the_scale_as_typed(saved):
    path = saved("a.csv", f"text;score\n{BEES};1,5\n{BEES};2,5\n")
    assert read_table([path], columns=["Score"]).column("Score") == ["1,5", "2,5"]


@pytest.mark.parametrize(
    "content",
    [f'id,text\n1,{BEES}\n2,\n3,"  "\n4,NA\n', f"text\n{BEES}\n\n  \nNA\n\n"],
)
def test_empty_texts_keep_their_rows_and_na_stays_text(saved, content):
    assert [x.text for x in items(saved("a.csv", content))] == [BEES, "", "  ", "NA"]


def test_a_sheet_of_one_column_keeps_its_empty_rows(saved):
    path = saved("a.xlsx", workbook(A=[["text"], [BEES], [], ["  "], ["NA"]]))
    assert [x.text for x in items(path)] == [BEES, "", "  ", "NA"]


def test_a_cell_that_says_essay_is_not_taken_for_the_header(saved):
    path = saved("a.csv", f"pupil,kind,body\nAnn,essay,Short.\nBo,story,{BEES}\n")
    assert [(x.id, x.text) for x in items(path)] == [("Ann", "Short."), ("Bo", BEES)]


def test_a_txt_file_is_a_table_only_under_a_header(saved):
    assert len(items(saved("a.txt", SAVED_FORMS["unicode-text.txt"]))) == len(ROWS)
    assert len(items(saved("b.txt", f"Essay\tAnn Lee\n\t{BEES}\n\t{BEES}"))) == 1


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="named pipes")
@pytest.mark.parametrize("content", [LINES, as_csv()], ids=["json", "csv"])
@pytest.mark.parametrize("read", [items, lambda path: read_table([path]).ids])
def test_a_named_pipe_is_read_once_and_whole(tmp_path, content, read):
    os.mkfifo(pipe := tmp_path / "63")
    threading.Thread(target=pipe.write_bytes, args=[content.encode()], daemon=True).start()
    assert [getattr(x, "id", x) for x in read(pipe)] == ["007", "1e5", "c"]


def test_shards_of_one_name_give_distinct_ids_even_in_a_folder_named_like_a_table(tmp_path):
    shards = [tmp_path / "out.parquet" / split / "0.jsonl" for split in ("test", "train")]
    for shard in shards:
        shard.parent.mkdir(parents=True)
        shard.write_text(json.dumps({"text": BEES}))
    assert [x.id for x in items(tmp_path)] == [f"{shard}:1" for shard in shards]
    assert [x.id for x in items(shards[0])] == ["0.jsonl:1"]


def test_a_pattern_that_the_shell_left_is_expanded_or_reported(saved, tmp_path):
    paths = [saved(name, BEES) for name in ("2.txt", "10.txt", "~$2.txt", "a.md")]
    *found, missing = Inputs([f"{tmp_path}/*.txt", f"{tmp_path}/*.pdf"], Selection())
    assert [x.path for x in found] == paths[:2]
    assert missing.text.status == "unreadable"


@pytest.mark.parametrize(
    ("key", "texts"), [("texts", [BEES, QUOTING]), ("paragraphs", [f"{BEES}\n\n{QUOTING}"])]
)
def test_an_objects_one_list_is_texts_unless_it_names_the_parts_of_one(saved, key, texts):
    assert read_table([saved("a.json", json.dumps({key: [BEES, QUOTING]}))]).texts == texts


def test_a_shard_that_is_cut_short_stops_no_other(saved, monkeypatch):
    monkeypatch.setattr(inputs, "_COUNTED_BYTES", 0)
    lines = "".join(json.dumps({"id": n, "text": BEES}) + "\n" for n in range(1000))
    shards = saved("a.jsonl.gz", gzip.compress(lines.encode())[:-200]), saved("b.jsonl", LINES)
    *read, rest, _, _, last = Inputs(list(map(str, shards)), Selection())
    assert [x.id for x in read] == list(map(str, range(len(read)))) and len(read) > 500
    assert "cut short" in rest.text.reason and last.id == "c"


def test_one_stray_quote_swallows_no_row(saved):
    texts = [f'"{BEES}"', f'"She vowed, in the spring. {BEES}', BEES, f'"He said "no". {BEES}"']
    rows = "".join(f"{number}\t{text}\t2\n" for number, text in enumerate(texts))
    found = read_table([saved("a.tsv", f"essay_id\tessay\tscore\n{rows}")]).texts
    assert found == [BEES, texts[1], BEES, f'He said "no". {BEES}']


def test_literal_quotes_stay_in_the_text(saved):
    texts = [f'"Stop," she said. {BEES}', BEES, f'"It begins. {BEES}', BEES, BEES, '"Go now."']
    rows = "".join(f"{number}\t{text}\t\n" for number, text in enumerate(texts))
    assert read_table([saved("a.tsv", f"ID\tTARGET\tCLASS\n{rows}")]).texts == texts


def test_a_typed_column_of_texts_may_hold_commas(saved):
    texts = ["First, we keep bees, and then we sell the honey.", "Rain fell, and the river rose."]
    assert read_table([saved("a.csv", "\n".join(["text", *texts]))]).texts == texts


def test_an_unquoted_comma_spoils_its_row_alone(saved):
    path = saved("a.csv", f"id,text,score\n1,{BEES},2\n2,Well, it rained.,3\n3,{BEES},4\n")
    first, second, third = items(path)
    assert first.text == third.text == BEES
    assert second.text.status == "unreadable"
    assert "line 3" in second.text.reason and "double quotes" in second.text.reason
    with pytest.raises(SeamlineError, match="line 3"):
        read_table([path])


def test_rows_past_the_sniffed_sample_are_read_alike(saved, monkeypatch):
    monkeypatch.setattr(delimited, "_SAMPLE_BYTES", 500)
    path = saved("a.csv", as_csv([HEADER, *[ROWS[0]] * 6, *[ROWS[1]] * 20]))
    assert read_table([path]).texts == [BEES] * 6 + [QUOTING] * 20
    path = saved("b.csv", as_csv([HEADER, *[ROWS[1]] * 20]))
    assert read_table([path]).texts == [QUOTING] * 20


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "cut', "not valid JSON"),
        (b"[1]", "neither an object"),
        (b'{"other": 1}', "no 'text'"),
        (b'{"text": "it\x92s"}', "not UTF-8"),
        (b'{"text": ' + b"[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_line_is_unreadable_with_its_number(saved, line, cause):
    good = json.dumps({"text": BEES}).encode()
    first, bad, last = items(saved("a.jsonl", b"\n".join([good, b"", line, good])))
    assert first.text == last.text == BEES
    assert bad.text.status == "unreadable"
    assert "line 3" in bad.text.reason and cause in bad.text.reason


def test_a_line_past_the_limit_is_passed_over(saved, monkeypatch):
    monkeypatch.setattr(json_rows, "MAX_ROW_CHARACTERS", 1000)
    lines = "\n".join(json.dumps({"text": text}) for text in (BEES, BEES * 50, BEES))
    first, long, last = items(saved("a.jsonl", lines))
    assert (first.text, long.text.status, last.text) == (BEES, "too_long", BEES)


def test_dots_reach_into_json(saved):
    record = {"meta": {"Key": 5}, "messages": [{"content": "Write."}, {"content": BEES}]}
    (item,) = items(saved("a.jsonl", json.dumps(record)), text="messages.-1.content", id="meta.key")
    assert (item.id, item.text) == ("5", BEES)


def test_a_chat_is_never_scored_as_json_and_the_way_into_it_is_shown(saved):
    path = saved("a.jsonl", json.dumps({"id": 1, "messages": [{"content": BEES}]}))
    with pytest.raises(SeamlineError, match=r"--text.*'messages\.-1\.content'"):
        items(path)
    assert "holds JSON" in items(path, text="messages")[0].text.reason


def test_paragraph_lists_are_joined_and_half_surrogates_mended(saved):
    path = saved("a.jsonl", json.dumps({"title": "Bees", "paragraphs": [BEES, "Odd \ud83d."]}))
    assert items(path)[0].text == f"{BEES}\n\nOdd ?."


@pytest.mark.parametrize(
    ("header", "row", "column"),
    [
        (["name", "work"], ["Ann", BEES], "work"),
        (["prompt", "Full_Text"], [BEES, BEES], "Full_Text"),
        (["content", "story"], ["4", "Short."], "story"),
        (["Timestamp", "Write about a day that you will remember."], ["1/2/24", BEES], None),
    ],
)
def test_an_obvious_text_column_is_found(saved, header, row, column):
    table = read_table([saved("a.csv", as_csv([header, row, row]))])
    assert table.text_column == (column or header[1])
    assert len(table.texts) == 2


@pytest.mark.parametrize(
    ("name", "content", "asked", "message"),
    [
        ("a.csv", f"draft,final\n{BEES},{BEES}\n", {}, "--text.*'draft', 'final'"),
        ("a.csv", as_csv(), {"columns": ["scroe"]}, "'scroe'.*mean 'score'.*'id', 'essay'"),
        ("a.csv", as_csv(ROWS), {}, "Line 1 reads like a text"),
        ("a.csv", f"{BEES}\n{BEES}\n", {}, "Line 1 reads like a text"),
        ("a.csv", "id,text\n", {}, "no rows"),
        ("a.csv", "", {}, "empty"),
        ("a.csv", bytes(range(256)) * 4, {}, "binary"),
        ("a.csv.gz", gzip.compress(as_csv().encode())[:-30], {}, "cut short"),
        ("a.json", '[{"text": "a"},\n]', {}, "line 2"),
        ("a.jsonl", '{\n"text": "a"\n}\n{\n"text": "b"\n}', {}, "one record a line"),
        ("a.xlsx", b"PK not a zip", {}, "damaged"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + bytes(600), {}, "encrypted"),
        ("a.xls", b"\xd0\xcf\x11\xe0", {}, r"Save it as \.xlsx"),
        ("a.parquet", b"PAR1", {}, "damaged"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_table_gets_one_line_that_names_the_cause(saved, name, content, asked, message):
    with pytest.raises(SeamlineError, match=message) as caught:
        read_table([saved(name, content)], **asked)
    assert name in str(caught.value) and "\n" not in str(caught.value)


def test_two_sheets_of_texts_are_never_half_read(saved):
    path = saved("a.xlsx", workbook(Autumn=[HEADER, ROWS[0]], Spring=[HEADER, ROWS[1]]))
    with pytest.raises(SeamlineError, match=r"Autumn, Spring.*a\.xlsx#Autumn"):
        read_table([path])
    assert read_table([f"{path}#spring"]).texts == [QUOTING]


PIECES = ["bees", "fly far", ",", ";", "\t", '"', "'", "\n", " ", "|", "é", "#", "\\", "."]


@settings(
    max_examples=40,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    texts=st.lists(st.lists(st.sampled_from(PIECES)).map("".join), min_size=1, max_size=5),
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_what_a_csv_writer_wrote_is_read_back(saved, texts, separator, encoding):
    rows = [["id", "text"], *enumerate(texts)]
    path = saved("a.csv", as_csv(rows, delimiter=separator).encode(encoding))
    assert read_table([path], text="text").texts == texts
