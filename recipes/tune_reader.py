"""Stage 1: fine-tune an encoder to judge every seam of a window in one pass.

python -m recipes.tune_reader DATA en
python -m recipes.tune_reader DATA multilingual
"""

import argparse
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random

import torch
from safetensors.numpy import save_file
from sklearn.metrics import roc_auc_score
from torch.nn.functional import cross_entropy, layer_norm

from recipes.examples import NEXT, UNKNOWN, Example, draw, with_typos
from recipes.prose import Prose
from recipes.students import AlbertStudent, BertStudent
from seamline.encoders.checkpoint import read_config
from seamline.encoders.runtime import read_tokenizer
from seamline.encoders.workers import ordered_map
from seamline.seams.packing import ends_of, pack
from seamline.seams.reader import reader_weights


@dataclass(frozen=True)
class Plan:
    student: type[AlbertStudent | BertStudent]
    languages: Mapping[str, int]  # each one's share of the windows
    steps: int


PLANS = {
    "en": Plan(AlbertStudent, {"en": 1}, 2200),
    "multilingual": Plan(BertStudent, {"it": 38, "de": 18, "es": 18, "fr": 14, "en": 12}, 2800),
}
KINDS = {
    "intact": 6, "shuffled": 22, "misplaced": 22, "moved": 17, "foreign": 12, "foreign_run": 3,
    "extract": 11, "dropped": 3, "misplaced_ending": 4,
}  # fmt: skip
LENGTHS = {2: 3, 3: 6, 4: 9, 5: 12, 6: 16, 7: 16, 8: 14, 9: 11, 10: 8, 11: 5}
WINDOWS_A_STEP = 6
# The head's columns: the join before a sentence, the join after it, its role, what it opens.
HEAD_COLUMNS = [5, 5, 3, 3]


class Trainee(torch.nn.Module):
    """The student, with one linear head over each sentence's pooled states."""

    def __init__(self, student: AlbertStudent | BertStudent) -> None:
        super().__init__()
        folder = student.spec.folder()
        self.tokenizer = read_tokenizer((folder / "tokenizer.json").read_text(encoding="utf-8"))
        self.student = student
        self.head = torch.nn.Linear(2 * read_config(folder)["hidden_size"], sum(HEAD_COLUMNS))
        torch.nn.init.zeros_(self.head.weight)
        self.register_buffer("centre", torch.zeros(self.head.in_features))
        self.register_buffer("spread", torch.ones(self.head.in_features))

    def pool(self, example: Example) -> torch.Tensor:
        opener, separator = self.tokenizer.encode("").ids
        pieces = [self.tokenizer.encode(x, add_special_tokens=False).ids for x in example.texts]
        window = pack([*map(ends_of, pieces)], opener=opener, separator=separator)
        sentences = self.student(window)[1:].split((window.ends - window.starts).tolist())
        pooled = torch.stack([torch.stack([x[-1], x.mean(0)]) for x in sentences])
        return layer_norm(pooled, pooled.shape[-1:]).flatten(1)

    def forward(self, pooled: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        outputs = self.head((pooled - self.centre) / self.spread)
        before, after, roles, opens = outputs.split(HEAD_COLUMNS, dim=1)
        return before[1:] + after[:-1], roles, opens

    def loss(self, pooled: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        joins, roles, opens = self(pooled)
        join_labels = labels[1:, 0]
        # Whether the seam is broken matters more than how.
        broken = torch.stack([joins[:, NEXT], joins[:, NEXT + 1 :].logsumexp(1)], 1)
        terms = [
            (1.0, broken, join_labels.clamp(max=1)),
            (0.6, joins, join_labels),
            (0.8, roles, labels[:, 1]),
            (0.2, opens, labels[:, 2]),
        ]
        return sum(
            weight * cross_entropy(logits, target, ignore_index=UNKNOWN, reduction="sum")
            for weight, logits, target in terms
        )

    def fit_head(self, examples: list[Example]) -> None:
        """Fit the head to the frozen states first: a random head's gradients collapse ALBERT."""
        pooled = torch.cat([*ordered_map(torch.no_grad()(self.pool), examples)])
        labels = torch.cat([*map(labels_of, examples)])
        self.centre, self.spread = pooled.mean(0), pooled.std(0).clamp(min=0.2)
        optimiser = torch.optim.LBFGS(
            self.head.parameters(), max_iter=60, line_search_fn="strong_wolfe"
        )

        def penalised() -> torch.Tensor:
            optimiser.zero_grad()
            loss = (self.loss(pooled, labels) + 500 * self.head.weight.square().sum()) / len(labels)
            loss.backward()
            return loss

        optimiser.step(penalised)

    def save(self, path: Path) -> None:
        """Store only what training changed, so that the hub supplies the rest."""
        weight = (self.head.weight / self.spread).detach()
        bias = self.head.bias.detach() - weight @ self.centre
        head = {"head.weight": weight.numpy(), "head.bias": bias.numpy()}
        spec, depth = self.student.spec, str(self.student.depth)
        settings = {"encoder": spec.name, "revision": spec.revision, "depth": depth}
        save_file(self.student.arrays() | head, path, settings)


def labels_of(example: Example) -> torch.Tensor:
    """For each sentence: the join before it, its role, and whether it opens a paragraph or text."""
    opens = [2 if line.index == 0 else int(line.opens_paragraph) for line in example.lines]
    return torch.tensor([[UNKNOWN, *example.joins], example.roles, opens]).T


def examples(data: Path, split: str, languages: Mapping[str, int]) -> Iterator[Example]:
    rng, proses = Random(split), [Prose(data, split, language) for language in languages]
    while True:
        [prose] = rng.choices(proses, [*languages.values()])
        [kind] = rng.choices([*KINDS], [*KINDS.values()])
        [length] = rng.choices([*LENGTHS], [*LENGTHS.values()])
        try:
            example = with_typos(draw(prose, kind, length, rng), rng)
        except LookupError:  # a genre of short documents
            continue
        if len(example.lines) <= 10 or sum(map(len, example.texts)) < 1200:  # fits 512 positions
            yield example


def validate(trainee: Trainee, checks: list[Example]) -> float:
    """The area under the ROC curve for telling broken seams from true ones."""

    @torch.no_grad()
    def soundness(example: Example) -> torch.Tensor:
        return trainee(trainee.pool(example))[0].log_softmax(1)[:, NEXT]

    truth = [join == NEXT for example in checks for join in example.joins]
    return float(roc_auc_score(truth, torch.cat([*ordered_map(soundness, checks)])))


def train(trainee: Trainee, stream: Iterator[Example], steps: int) -> Iterator[int]:
    """Yield after each step."""
    groups = [*trainee.student.groups(), {"params": [*trainee.head.parameters()], "lr": 8e-5}]
    parameters = [x for group in groups for x in group["params"]]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-7, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 40, 1, 1.4 * (1 - step / steps))
    )

    def gradient(example: Example) -> tuple[torch.Tensor, ...]:
        loss = trainee.loss(trainee.pool(example), labels_of(example))
        return torch.autograd.grad(loss, parameters)

    for step in range(1, steps + 1):
        batch = sorted(islice(stream, WINDOWS_A_STEP), key=lambda x: -sum(map(len, x.texts)))
        gradients = zip(*ordered_map(gradient, batch), strict=True)
        for parameter, parts in zip(parameters, gradients, strict=True):
            parameter.grad = sum(parts[1:], parts[0])
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        schedule.step()
        yield step


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("family", choices=PLANS)
    parser.add_argument("--steps", type=int)
    options = parser.parse_args()
    plan = PLANS[options.family]
    steps = options.steps or plan.steps

    torch.set_num_threads(1)  # one window a thread shares a busy machine better than OpenMP
    torch.manual_seed(0)
    stream = examples(options.data, "reader", plan.languages)
    checks = list(islice(examples(options.data, "valid", plan.languages), 300))
    trainee = Trainee(plan.student())
    trainee.fit_head(list(islice(stream, 400)))
    for step in train(trainee, stream, steps):
        if step % 400 == 0 or step == steps:
            print(f"{step} steps, AUC {validate(trainee, checks):.3f}", flush=True)
    trainee.save(reader_weights(options.family))


if __name__ == "__main__":
    main()
