import subprocess
import sys

import pytest

from seamline.errors import SeamlineError
from seamline.text.language import detect_language, language_code
from seamline.text.parse import parse
from tests.texts import BEES

DUTCH = "Onze school houdt bijen. De bijen wonen in twee kasten op het dak."


@pytest.mark.parametrize(
    "text",
    [
        BEES,
        BEES.upper(),
        "Cats purr. Dogs bark.",
        "Saturn has rings. Copper conducts heat.",
        "Our skool keps beez. Teh beez liv in too hivs on teh roof.",
        "Giuseppe Verdi met Arrigo Boito. Boito wrote Otello. Francesco Tamagno sang.",
        "Jean-Luc de la Fontaine visited Rio de Janeiro. María del Carmen stayed.",
        "@CAPS1 @CAPS2 likes @LOCATION1. @PERSON1 agrees.",
        BEES + " Le api fanno il miele.",
    ],
)
def test_english_is_not_mistaken(text):
    assert detect_language(text) == "en"


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("it", "Le api fanno il miele. Noi lo vendiamo."),
        ("de", "Bienen machen Honig. Wir verkaufen ihn."),
        ("es", "Las abejas hacen miel. Nosotros la vendemos."),
        ("fr", "Les abeilles font du miel. Nous le vendons."),
        ("pt", "A nossa escola cria abelhas. As abelhas vivem em duas colmeias no telhado."),
        ("ca", "La nostra escola té abelles. Els alumnes en tenen cura i venen la mel a la fira."),
        ("nl", DUTCH),
        ("ru", "Наша школа держит пчёл. Пчёлы живут на крыше."),
        ("zh", "我们学校养蜜蜂。蜜蜂住在屋顶上。"),
        ("hi", "हमारा स्कूल मधुमक्खियाँ पालता है। वे छत पर रहती हैं।"),
    ],
)
@pytest.mark.parametrize("repeats", [1, 20])
def test_other_languages(language, text, repeats):
    document = parse(" ".join([text] * repeats))
    assert document.language == language
    assert len(document.sentences) == 2 * repeats
    supported = language in ("it", "de", "es", "fr")
    assert document.status == ("ok" if supported else "unsupported_language")


def test_a_forced_language_is_never_unsupported():
    document = parse(DUTCH, language="NL")
    assert (document.status, document.language) == ("ok", "nl")
    assert parse(DUTCH, language="xx").status == "ok"


def test_code_does_not_vote():
    assert parse(f"Le api fanno il miele. Noi lo vendiamo.\n\n```\n{BEES}\n```").language == "it"


@pytest.mark.parametrize("name", ["en", "EN", "en-GB", "en_US", " English", "eng"])
def test_language_names(name):
    assert language_code(name) == "en"


def test_nonsense_is_no_language():
    with pytest.raises(SeamlineError, match="such as en, it"):
        parse(BEES, language="klingon")


def test_plain_english_does_not_load_the_identifier():
    script = f"import sys, seamline.text.parse as p; p.parse({BEES!r}); print(list(sys.modules))"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "sentencex" in modules
    assert "py3langid" not in modules
