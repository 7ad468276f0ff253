import pytest

from seamline import check

TEXTS = {
    "it": (
        "La nostra scuola alleva le api. Le api vivono in due alveari sul tetto. "
        "{}Ogni alveare produce dieci vasetti di miele. Vendiamo il miele alla fiera di primavera. "
        "Con il ricavato compriamo nuovi fiori per le api.",
        "Il parlamento ha approvato la riforma delle pensioni. ",
    ),
    "de": (
        "Unsere Schule hält Bienen. Die Bienen leben in zwei Stöcken auf dem Dach. "
        "{}Jeder Stock liefert zehn Gläser Honig. Wir verkaufen den Honig auf dem Frühlingsfest. "
        "Von dem Geld kaufen wir neue Blumen für die Bienen.",
        "Das Parlament hat die Rentenreform beschlossen. ",
    ),
    "es": (
        "Nuestra escuela cría abejas. Las abejas viven en dos colmenas en el tejado. "
        "{}Cada colmena da diez tarros de miel. Vendemos la miel en la feria de primavera. "
        "Con el dinero compramos flores nuevas para las abejas.",
        "El parlamento ha aprobado la reforma de las pensiones. ",
    ),
    "fr": (
        "Notre école élève des abeilles. Les abeilles vivent dans deux ruches sur le toit. "
        "{}Chaque ruche donne dix pots de miel. Nous vendons le miel à la fête du printemps. "
        "Avec cet argent, nous achetons des fleurs pour les abeilles.",
        "Le parlement a voté la réforme des retraites. ",
    ),
}
DUTCH = (
    "Onze school houdt bijen. De bijen wonen in twee korven op het dak. "
    "Elke korf geeft tien potten honing. Wij verkopen de potten op de lentemarkt."
)


@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize("language", TEXTS)
def test_a_stray_sentence_is_found_in_the_detected_language(language, fast):
    text, stray = TEXTS[language]
    sound, damaged = check(text.format(""), fast=fast), check(text.format(stray), fast=fast)
    assert (sound.language, sound.flagged) == (language, ())
    assert [seam.about for seam in damaged.flagged] == [(2, 2)]
    assert damaged.score < sound.score


def test_another_language_must_be_forced_and_is_then_marked_uncalibrated():
    assert check(DUTCH).status == "unsupported_language"
    forced = check(DUTCH, language="nl")
    assert forced.score is not None
    assert "not calibrated" in forced.notes[0]
