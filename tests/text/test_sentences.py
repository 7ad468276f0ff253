import pytest

from seamline.text.normal import normalise
from seamline.text.parse import parse
from seamline.text.sentences import split_sentences

# A bar marks each boundary, and is not part of the text.
ENGLISH = [
    "I like dogs.|They are loyal.|Mine weighs 4.5 kg.",
    "Dr. Okafor et al. [2019] counted hives in the U.S. for a year. |They found fewer each month.",
    "Okafor et al. (2019) counted hives. |They found fewer each month.",
    "we keep bees.|they live on the roof. |we sell honey.",
    "Is it sweet?|yes, it is!|people love it.",
    "We keep bees.|@CAPS1 feeds them.",
    "We use ASP.NET and Node.js at example.com today. |Both work.",
    "I got a C. |It was my fault.",
    "We sell jars, candles, etc. |The money buys sugar.",
    "J. K. Okafor met Mrs. Ruiz at 5 p.m. on Friday. |See Fig. 3 for the route.",
    "Hives are warm. [4] |Bees heat them.[5][6] |They shiver.",
    '"Are they angry?" Mara asked. |"No!" he said. |She smiled.',
    "\u201cAre they angry?\u201d I asked. |She nodded.",
    'She said "Go. Now." |Then she left.',
    '"We keep bees. |They live on the roof. |We sell their honey."',
    "the team 's bees swarmed . |they did n't come back .",
    "Wait... what happened? |Nobody knows.",
    "See Sect. 3.2 and Tab. 2 of Ch. 4. |They list the hives.",
]
OTHERS = [
    ("it", "La legge n. 184 tutela le api. |Il dott. Rossi le alleva sull'isola."),
    ("de", "Am 3. Mai kam Dr. Weber, z. B. mit Honig. |Er blieb bis ca. 18 Uhr."),
    ("de", "Im 19. Jahrhundert kam der 2. Imker. |Er wurde 80. |Dann starb er."),
    ("it", "Nel 708 a.C. arrivò S. Paolo (es. a Roma). |Portò la vitamina C. |La diede a tutti."),
    ("fr", "Au IIe siècle av. J.-C., B. Martin vint. |Il partit."),
    ("es", "El Sr. Ruiz cría abejas. |¿Dónde viven? |¡En el tejado!"),
    ("fr", "M. Martin élève des abeilles. |Où vivent-elles ? |Sur le toit !"),
    ("fr", "« Où vivent-elles ? » demanda Léa. |Il montra le toit."),
]


@pytest.mark.parametrize(("language", "marked"), [*(("en", x) for x in ENGLISH), *OTHERS])
def test_boundaries(language, marked):
    text = marked.replace("|", "")
    found = [text[start:end] for start, end in split_sentences(text, language)]
    assert found == [sentence.strip() for sentence in marked.split("|")]


def test_a_run_on_is_split_at_its_clauses():
    clauses = [
        "my school keeps some bees up on the roof of the old gym",
        "and we feed the hives with sugar water all through the long winter",
        "but they still need a lot of care in the spring",
        "so I climb the ladder every morning before the first lesson",
    ] * 5
    document = parse(" ".join(clauses))
    assert document.status == "ok"
    assert len(document.sentences) >= 7
    assert all(sentence.plain.startswith(tuple(clauses)) for sentence in document.sentences)


def test_a_long_punctuated_sentence_stays_whole():
    text = "The keeper, " + "who had walked, as she always did, along the river, " * 6 + "rested."
    assert split_sentences(text) == [(0, len(text))]


@pytest.mark.parametrize("count", [60, 200, 1000])
def test_words_without_clauses_have_no_boundaries(count):
    document = parse("honey roof jar hive " * (count // 4))
    assert document.status == "no_sentence_boundaries"
    assert max(len(sentence.words) for sentence in document.sentences) < 110


def test_a_huge_paragraph_is_cut_only_between_sentences():
    text = "The bees live in two hives on the roof. " * 1500
    assert {text[a:b] for a, b in split_sentences(text)} == {text[:39]}


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("It doesn\u2019t  close\u00a0.", "It doesn't close."),
        ("the `` gold ball '' is n't his team 's .", "the \" gold ball \" isn't his team's."),
        ("Cafe\u0301 ho\u00adney \ufb01lls\x00 it", "Café honey fills it"),
        ("I don\u00b4t know", "I don't know"),
    ],
)
def test_normalise(typed, plain):
    assert normalise(typed) == plain
