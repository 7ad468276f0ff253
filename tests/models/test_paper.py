from itertools import product

import numpy as np
import pytest
import torch

from seamline import Scorer, SeamlineError
from seamline.models import registry
from seamline.models.paper import loop
from seamline.models.paper.liu_lapata import tree_marginals
from seamline.models.paper.sentences import Window
from seamline.models.paper.transformer import Links, prior, wire
from seamline.models.paper.words import read_glove

MODELS = ["centering", "tree-transformer", "averaged", "liu-lapata", "mesgar-strube", "dong"]
SMALL = "all-MiniLM-L6-v2"
# Two segments of three sentences, the second a child of the first.
FORKED = Window(
    np.zeros((6, 4), np.float16),
    np.array([(0, 1), (1, 2), (3, 4), (4, 5), (0, 3)]),
    np.array([-1, 0, 1, 0, 3, 4]),
)


def scorer_for(model, **params):
    return Scorer(model, encoder=SMALL, params={"epochs": 2, "batch": 8} | params)


@pytest.mark.parametrize("model", MODELS)
def test_each_model_trains_saves_and_ignores_padding(model, essays, tmp_path):
    texts, labels = essays
    scorer = scorer_for(model, window=8).fit(texts, labels)
    scorer.save(tmp_path)
    rows = [texts[0], "Garden.", " ".join(texts[:4]), texts[1]]
    results = list(scorer.assess(rows))
    assert list(Scorer.load(tmp_path).assess(rows)) == results
    assert all(result.prediction in range(1, 6) for result in results)
    fitted, features = scorer.parts_[None].model, [x.features for x in scorer.read(rows)]
    assert len(features[2]) > 1
    alone = np.concatenate([fitted._outputs([x]) for x in features])
    assert fitted._outputs(features) == pytest.approx(alone, abs=1e-5)


@pytest.mark.parametrize("model", ["centering", "averaged", "dong", "liu-lapata"])
def test_the_loop_learns(model, essays):
    texts, labels = essays
    scorer = scorer_for(model, epochs=10).fit(texts, labels, validation=(texts, labels))
    assert scorer.parts_[None].validation.qwk > 0.8


def test_a_seed_repeats_a_run(essays):
    labels = ["high" if label > 3 else "low" for label in essays[1]]
    runs = [scorer_for("centering").set_params(seed=x).fit(essays[0], labels) for x in (0, 0, 1)]
    first, again, other = (run.predict_proba(essays[0][:3]).tolist() for run in runs)
    assert first == again != other


def test_the_cache_tells_apart_texts_that_differ_only_in_their_paragraphs():
    sentences = [f"The bees fill jar {number} with honey." for number in range(6)]
    texts = [" ".join(sentences), "{} {} {}\n\n{} {} {}".format(*sentences)]
    kept, fresh = (
        [x.features[0].edges.tolist() for x in scorer_for("centering").read(texts, keep=keep)]
        for keep in (True, False)
    )
    assert kept == fresh
    assert fresh[0] != fresh[1]


def test_the_best_validation_epoch_is_kept():
    class Line(torch.nn.Linear):
        def forward(self, windows):
            return super().forward(torch.tensor(windows))

    network, results, seen = Line(1, 1), iter([0.1, 0.9, 0.5]), []

    def validate():
        seen.append(network.bias.item())
        return next(results)

    options = {"epochs": 3, "batch": 1, "learning_rate": 0.1, "epsilon": 1e-8, "clip": 1}
    loss, target = torch.nn.functional.mse_loss, torch.tensor([[9.0]])
    assert loop.train(network, [[1.0]], target, loss, validate, options, lambda *_: None) == 2
    assert network.bias.item() == seen[1] != seen[2]


def test_the_paper_preset_has_the_published_size():
    kind = registry.model_class("centering", pairs=False)
    setup = registry.set_up(
        kind, encoder=SMALL, preset="paper", params=None, language="en", device="cpu"
    )
    with torch.device("meta"):
        network = kind(setup).build(3, encoded=768)
    assert sum(x.numel() for x in network.parameters()) == 19_289_475
    assert kind.preset_encoder("paper") == "xlnet/xlnet-base-cased"


def damping(parents):
    wired = wire([FORKED], lambda window: (window.edges, parents))
    adjacent, parents, lineage = map(torch.from_numpy, wired)
    with torch.no_grad():  # equal states give equal link scores
        strengths = Links(4)(torch.ones(1, 6, 4), adjacent, parents)
    return strengths[0, 1:].numpy(), prior(strengths, lineage)[0].numpy()


def test_the_published_prior_multiplies_consecutive_links():
    strengths, matrix = damping(np.arange(6) - 1)
    assert strengths == pytest.approx([0.5, 0.707, 0, 0.5, 0.707], abs=1e-3)
    assert matrix[0] == pytest.approx([1, 0.5, 0.354, 0, 0, 0], abs=1e-3)


def test_the_tree_prior_lets_a_parent_reach_its_child():
    matrix = damping(FORKED.parents)[1]
    assert matrix[0, 3] == pytest.approx(0.5, abs=1e-3)
    assert matrix[4, 1] == matrix[1, 4] == pytest.approx(0.125, abs=1e-3)


def test_tree_marginals_match_counting_every_tree():
    generator = torch.Generator().manual_seed(0)
    edges, roots = torch.randn(1, 4, 4, generator=generator), torch.randn(1, 4, generator=generator)
    scores, expected = torch.cat([edges[0, :3, :3], roots[:, :3]]).exp(), torch.zeros(4, 3)
    for heads in product(range(4), repeat=3):  # 3 stands for the root
        up = [*heads, 3]
        if heads.count(3) == 1 and all(up[up[up[node]]] == 3 for node in range(3)):
            expected[heads, range(3)] += scores[heads, range(3)].prod()
    parents, rooted = tree_marginals(edges, roots, torch.tensor([[True, True, True, False]]))
    found = torch.cat([parents[0, :3, :3], rooted[:, :3]])
    assert found.numpy() == pytest.approx((expected / expected.sum(0)).numpy(), abs=1e-5)


def test_glove_vectors_are_kept_in_the_model(essays, tmp_path):
    glove = tmp_path / "glove.txt"
    glove.write_text("the 0.5 -1\ngarden 2 3\nthe other 1 1\n")
    assert read_glove(glove, ["garden", "qq", "the"]).tolist() == [[2, 3], [0, 0], [0.5, -1]]
    scorer = scorer_for("dong", glove=glove).fit(*essays)
    scorer.save(tmp_path / "model")
    glove.write_text("not a vector\n")
    assert list(Scorer.load(tmp_path / "model").assess(essays[0][:2])) == list(
        scorer.assess(essays[0][:2])
    )
    with pytest.raises(SeamlineError, match="GloVe"):
        scorer.fit(*essays)


@pytest.mark.parametrize(
    ("model", "params", "message"),
    [
        ("centering", {"width": 30}, "divisible by heads"),
        ("centering", {"threshold": 2}, "cosine"),
        ("averaged", {"epochs": 0}, "at least 1"),
        ("dong", {"dropout": 1}, "below 1"),
        ("liu-lapata", {"semantic": 99}, "semantic"),
        ("averaged", {"learning_rate": 1e20}, "diverged"),
        ("averaged", {"learning_rate": 1e20, "epochs": 1, "batch": 64}, "diverged"),
    ],
)
def test_bad_settings_are_named(essays, model, params, message):
    with pytest.raises(SeamlineError, match=message):
        scorer_for(model, **params).fit(*essays)


def test_the_paper_preset_runs_on_xlnet(essays, tmp_path):
    from transformers import XLNetConfig, XLNetModel, XLNetTokenizer

    specials = ["<unk>", "<s>", "</s>", "<cls>", "<sep>", "<pad>", "<mask>", "<eod>", "<eop>"]
    pieces = [*specials, *"▁abcdefghijklmnopqrstuvwxyz.,", "▁the", "▁lot", "▁town"]
    XLNetTokenizer(vocab=[(piece, -1.0) for piece in pieces]).save_pretrained(tmp_path / "xlnet")
    torch.manual_seed(0)
    config = XLNetConfig(vocab_size=len(pieces), d_model=16, n_layer=2, n_head=2, d_inner=32)
    XLNetModel(config).save_pretrained(tmp_path / "xlnet")
    levels = [["low", "low", "medium", "high", "high"][label - 1] for label in essays[1][:14]]
    scorer = Scorer("centering", preset="paper", encoder=tmp_path / "xlnet", params={"epochs": 1})
    scorer.fit(essays[0][:14], levels).save(tmp_path / "model")
    result = Scorer.load(tmp_path / "model").assess_one(essays[0][20])
    assert result == scorer.assess_one(essays[0][20])
    assert sum(result.probabilities) == pytest.approx(1)
    assert result.signature.endswith("torch-cpu")
