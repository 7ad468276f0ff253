"""Centres and outlines, with real encoders."""

from dataclasses import asdict, replace

import numpy as np
import pytest

from seamline.centering.settings import CenteringSettings, settings_for
from seamline.centering.statistics import centre_statistics
from seamline.centering.structure import Structure, analyse_structure
from seamline.encoders.catalogue import MINILM, sentence_spec
from seamline.encoders.loading import load_encoder
from seamline.encoders.sentences import EncodedSentence, encode_sentences
from seamline.errors import SeamlineError
from seamline.text.parse import parse, parse_sentences
from tests.texts import BEES

TAXES = (
    "Tax forms are due in April. The forms ask for your income and your expenses. "
    "A late form brings a fine. The tax office collects that fine by post."
)
SATURN = (
    "Saturn is the sixth planet from the Sun. It has wide rings. "
    "The rings are made of ice and rock. Small moons keep the rings in place."
)
PAPER = settings_for(MINILM.name, paper=True)


def analyse(text, settings=None):
    document = parse(text)
    spec = sentence_spec(document.language)
    plains = [sentence.plain for sentence in document.sentences]
    encoded = encode_sentences(load_encoder(spec, salience=True), plains)
    return analyse_structure(document, encoded, settings or settings_for(spec.name))


def texts(centres):
    return [centre and centre.text for centre in centres]


def starts(structure):
    return [segment.first for segment in structure.segments]


def test_centres_follow_the_chain_of_mentions():
    structure = analyse(BEES)
    assert texts(structure.focus)[1:] == ["bees", "hive", "jars"]
    assert texts(structure.backward) == [None, "bees", "hives", "jars"]
    assert structure.transitions[1::2] == ("continue", "shift")
    assert starts(structure) == [0]
    assert "bees" in structure.segments[0].topic


def test_a_pronoun_continues_the_centre():
    structure = analyse("Ada keeps bees. She bought a hive. She paid ten pounds. Copper is soft.")
    assert texts(structure.preferred) == ["Ada", "Ada", "Ada", "Copper"]
    assert texts(structure.focus) == ["Ada", "hive", "pounds", "Copper"]
    assert structure.transitions == (None, "continue", "continue", "shift")


def test_the_writer_is_a_centre_but_never_the_focus():
    structure = analyse("I bought a hive. I painted the roof. The mayor thanked me and I bowed.")
    assert texts(structure.backward) == [None, "I", "I"]
    assert texts(structure.focus) == ["hive", "roof", "mayor"]
    assert structure.transitions == (None, "continue", "retain")


def test_signposts_part_an_essay_without_paragraphs():
    text = f"{BEES} Secondly, the bees help our garden. They visit its flowers. The flowers thrive."
    assert starts(analyse(text)) == [0, 4]


@pytest.mark.parametrize("settings", [None, PAPER, replace(PAPER, unit="word")])
def test_centres_slice_the_text(settings):
    text = "  The  **beekeeper's** cafe\u0301,\r\nwith its 🐝, opens. Unflappable  apiarists come."
    structure = analyse(text, settings and replace(settings, size=30))
    spelt = [(text[x.start : x.end], x.text) for found in structure.forward for x in found]
    assert len(spelt) >= 3
    assert all(source == plain for source, plain in spelt if plain.isascii())


def test_placeholders_are_never_shown():
    structure = analyse("@CAPS1 met @PERSON2. @CAPS1 and Generic_Name. @CAPS1 keeps bees.")
    assert texts(structure.focus) == ["met", None, "bees"]
    assert {word for x in structure.segments for word in x.topic} <= {"met", "keeps", "bees"}


@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_the_outline_finds_and_names_topics(gap):
    structure = analyse(gap.join([BEES, TAXES, SATURN]))
    assert starts(structure) == [0, 4, 8]
    assert [segment.parent for segment in structure.segments] == [None] * 3
    for segment, word in zip(structure.segments, ["bees", "forms", "rings"], strict=True):
        assert word in segment.topic


def test_a_related_paragraph_is_nested_unless_it_has_a_heading():
    more = "The bees need care in winter. We wrap the hives. The bees then eat their own honey."
    assert [x.parent for x in analyse(f"{BEES}\n\n{more}\n\n{TAXES}").segments] == [None, 0, None]
    assert [x.parent for x in analyse(f"{BEES}\n\n# Winter\n\n{more}").segments] == [None, None]


def test_every_heading_starts_a_segment():
    assert starts(analyse(BEES.replace(". ", ".\n\n## Next\n\n"))) == [0, 1, 2, 3]


def test_turns_of_dialogue_are_not_topics():
    turns = ['"Are the bees angry?"', '"No," said Tom.', '"Why not?"', '"They have just eaten."']
    assert len(analyse("\n\n".join(turns * 2)).segments) <= 2


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("La nostra scuola alleva le api. Le api vivono in due arnie sul tetto.", "api"),
        ("Unsere Schule hält Bienen. Die Bienen leben in zwei Stöcken auf dem Dach.", "Bienen"),
        ("Nuestra escuela cría abejas. Las abejas viven en dos colmenas del tejado.", "abejas"),
        ("Notre école élève des abeilles. Les abeilles vivent dans deux ruches.", "abeilles"),
    ],
)
def test_other_languages(text, word):
    structure = analyse(text)
    assert texts(structure.focus)[1] == texts(structure.backward)[1] == word
    assert structure.transitions == (None, "continue")


@pytest.mark.parametrize("settings", [None, PAPER, CenteringSettings()])
@pytest.mark.parametrize("text", ["Bees.", "It is. So it is.", "?", BEES, "word " * 700])
def test_every_sentence_gets_an_entry(text, settings):
    structure, count = analyse(text, settings), len(parse(text).sentences)
    assert len(structure.focus) == len(structure.transitions) == len(structure.forward) == count
    assert (structure.segments[0].first, structure.segments[-1].last) == (0, count - 1)


def test_no_sentences():
    assert analyse("") == Structure()


def pieces(offsets, salience, states):
    """A sentence as XLNet lays it out, with both special tokens at the end."""
    layers = np.array([[*states, (0, 0), (0, 0)]], np.float32)
    special = np.arange(len(offsets) + 2) >= len(offsets)
    spans = np.array([*offsets, (0, 0), (0, 0)])
    return EncodedSentence(
        layers, layers[0].mean(0), spans, special, np.array([*salience, 9, 9], "f")
    )


def test_the_published_rules():
    document = parse_sentences(["Oh, the bees", "Hives"])
    encoded = [
        pieces([(0, 2), (2, 3), (4, 7), (8, 12)], [1, 2, 2, 8], [(1, 0), (1, 1), (0, 1), (0, 1)]),
        pieces([(0, 5)], [1], [(0, 1)]),
    ]
    structure = analyse_structure(document, encoded, settings_for("xlnet-base-cased", paper=True))
    # The last piece is barred unless it is alone; punctuation is not; the earlier wins a tie.
    assert [texts(found) for found in structure.forward] == [[",", "the", "Oh"], ["Hives"]]
    assert texts(structure.backward) == [None, "the"]
    statistics = centre_statistics([structure])
    assert statistics.top == ((",", 0.5), ("hives", 0.5))
    assert (statistics.marked[","], statistics.marked["the"]) == (0.5, 0)
    assert (statistics.distinct, statistics.mean_share, statistics.sd_share) == (2, 0.5, 0)


def test_the_paper_settings():
    paper = settings_for("xlnet/xlnet-base-cased", paper=True)
    assert (paper.size, paper.threshold, paper.needs_salience) == (3, 0.945, True)
    assert CenteringSettings(**asdict(paper)) == paper
    assert starts(analyse(f"{BEES} {TAXES}", PAPER))[:2] == [0, 3]


@pytest.mark.parametrize(
    "bad", [{"cut": "middle"}, {"size": 0}, {"threshold": 2}, {"unit": "piece"}]
)
def test_bad_settings_are_named(bad):
    with pytest.raises(SeamlineError, match=r"cut|size|threshold|ranking"):
        CenteringSettings(**bad)
