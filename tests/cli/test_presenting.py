import re
import shlex
from pathlib import Path

import docx

from tests.formats.samples import word
from tests.texts import BEES

REPEATED = f"{BEES}\r\n\r\nHoney keeps well. {BEES}"


def test_the_hooks_command_points_at_lines_and_columns(seamline):
    hook = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()
    _, *arguments = shlex.split(re.search(r"entry: (.*)", hook)[1])
    Path("my  notes.md").write_bytes(f"# Bees\r\n{REPEATED}".encode())
    outcome = seamline(*arguments, "my  notes.md")
    assert outcome.status == 0
    assert "my  notes.md:4:19: Repetition: " in outcome.out
    assert all(re.match(r"my  notes\.md:\d+:\d+: \w", x) for x in outcome.out.splitlines())


def test_a_word_file_comes_back_with_its_flags_as_comments(seamline):
    original = word(*REPEATED.split("\r\n\r\n"))
    Path("a.docx").write_bytes(original)
    assert seamline("check", "a.docx", "--fast", "-o", "notes.docx").status == 0
    notes = docx.Document("notes.docx")
    assert any(x.author == "Seamline" and "Repetition" in x.text for x in notes.comments)
    assert [paragraph.text for paragraph in notes.paragraphs] == REPEATED.split("\r\n\r\n")
    assert Path("a.docx").read_bytes() == original


def test_a_report_names_its_file_but_not_the_folders_above(seamline, tmp_path):
    Path("ann.txt").write_text(BEES)
    assert seamline("check", tmp_path / "ann.txt", "--fast", "-o", "report.html").status == 0
    page = Path("report.html").read_text()
    assert "ann.txt" in page and "two hives" in page and tmp_path.name not in page


def test_reports_in_the_inputs_folder_overwrite_nothing_and_are_stable(seamline):
    Path("class/Bo").mkdir(parents=True)
    for name in ("ann.html", "ann.txt", "index.txt", "Bo/essay.txt"):
        Path("class", name).write_text(BEES)
    for _ in range(2):
        assert seamline("check", "class", "--fast", "-o", "class/").status == 0
        written = {path.name for path in Path("class").glob("*.html")} - {"ann.html"}
        assert written == {f"{x}.html" for x in ("ann-2", "ann-3", "index-2", "Bo-essay", "index")}
    assert Path("class/ann.html").read_text() == BEES
    assert 'Bo-essay.html"' in Path("class/index.html").read_text()


def test_a_rows_id_cannot_lead_out_of_the_folder(seamline):
    ids = ["../../x", "/etc/y", "CON", "same", "Same", "z" * 400]
    Path("a.csv").write_text("id,text\n" + "".join(f"{id},Bees fly.\n" for id in ids))
    assert seamline("check", "a.csv", "--fast", "-o", "reports").status == 0
    assert {path.name for path in Path().iterdir()} == {"a.csv", "reports"}
    assert len({path.name.lower() for path in Path("reports").iterdir()}) == len(ids) + 1
