"""The second reader beyond English: a head on frozen multilingual BERT's reading of pairs.

python -m recipes.fit_pair_reader DATA
"""

import argparse
from pathlib import Path
from random import Random

import numpy as np
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegressionCV
from sklearn.preprocessing import StandardScaler

from recipes.examples import draw
from recipes.prose import Prose
from seamline.encoders.catalogue import MBERT
from seamline.encoders.loading import load_encoder
from seamline.encoders.protocol import Tokens
from seamline.encoders.workers import ordered_map
from seamline.seams.packing import ends_of, pack
from seamline.seams.reader import PAIR_HEAD
from seamline.text.language import SUPPORTED

DEPTH = 12
LANGUAGES = [language for language in SUPPORTED if language != "en"]
KINDS = ["intact", "shuffled", "shuffled", "misplaced", "misplaced", "foreign"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--passages", type=int, default=450, help="for each language")
    options = parser.parse_args()

    encoder = load_encoder(MBERT, layers=[DEPTH])
    opener, separator = encoder.tokenizer.encode("").ids

    def first_state(pair: list[str]) -> np.ndarray:
        pieces = [ends_of(encoder.tokenizer.encode(x, add_special_tokens=False).ids) for x in pair]
        window = pack(pieces, opener=opener, separator=separator)
        return encoder.run([Tokens(window.ids, window.segments)])[0].layers[0, 0].copy()

    rng = Random(0)
    pairs, joins = [], []
    for language in LANGUAGES:
        prose = Prose(options.data, "reader", language)
        for _ in range(options.passages):
            example = draw(prose, rng.choice(KINDS), rng.choice([3, 4]), rng)
            pairs += [example.texts[index : index + 2] for index in range(len(example.joins))]
            joins += example.joins
    scaler = StandardScaler()
    states = scaler.fit_transform(list(ordered_map(first_state, pairs)))
    head = LogisticRegressionCV(
        Cs=[3e-4, 1e-3, 3e-3],
        cv=3,
        scoring="neg_log_loss",
        l1_ratios=[0],
        use_legacy_attributes=False,
    ).fit(states, joins)
    weight = head.coef_ / scaler.scale_
    arrays = {"head.weight": weight, "head.bias": head.intercept_ - weight @ scaler.mean_}
    save_file(
        {name: np.ascontiguousarray(array, np.float32) for name, array in arrays.items()},
        PAIR_HEAD,
        {"encoder": MBERT.name, "revision": MBERT.revision, "depth": str(DEPTH)},
    )
    print(f"{len(pairs)} pairs, C {head.C_}")


if __name__ == "__main__":
    main()
