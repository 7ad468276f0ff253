# ruff: noqa: E501
from importlib.util import find_spec

import pytest

STORIES = [
    "Our school keeps bees. The bees live in two hives on the roof. Each hive gives ten jars of honey.",
    "Marta missed the last train. She walked home in the rain. Her shoes were ruined by the time she arrived.",
    "The bridge in Leeds closed in May. Engineers had found cracks in its deck. Repairs will take two years.",
    "Bread needs time to rise. Yeast turns sugar into gas. The gas lifts the dough.",
    "Tom bought an old piano. Three of its keys were stuck. He paid a tuner to free them.",
    "The river flooded in spring. Water covered the lower fields. Farmers lost most of their wheat.",
    "Saturn has wide rings. They are made of ice and rock. Small moons keep the rings in shape.",
    "Our team lost the first match. The coach changed the defence. We won the next three games.",
    "The library opens at nine. Students queue outside before then. They all want a desk by the window.",
    "A fox lives behind the shed. It comes out at dusk. We leave it scraps of chicken.",
    "Lena is learning to swim. She has a lesson every Friday. Last week she swam a whole length.",
    "The council raised the parking fee. Shop owners were angry. They fear that drivers will shop elsewhere.",
]


@pytest.fixture(scope="session")
def pairs():
    """Each story's opening with its own last sentence (1), and with another story's (0)."""
    openings, endings = zip(*(story.rsplit(". ", 1) for story in STORIES), strict=True)
    rows, labels = [], []
    for index, opening in enumerate(openings):
        rows += [(f"{opening}.", endings[index]), (f"{opening}.", endings[index - 5])]
        labels += [1, 0]
    return rows, labels


@pytest.fixture(scope="module", autouse=True)
def vectors_folder(tmp_path_factory):
    """Training's vectors go to a temporary folder; compiled encoders stay where they are."""
    folder = tmp_path_factory.getbasetemp() / "pairs-cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("seamline.models.scorer.cache_folder", lambda: folder)
        yield folder


@pytest.fixture(scope="session")
def galletti_extra():
    for module in "lightgbm", "pandas", "spacy", "umap", "en_core_web_sm":
        if not find_spec(module):
            pytest.skip(f"{module} is not installed")
