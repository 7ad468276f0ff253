"""Stage 1: fine-tune ALBERT's one shared layer to judge every seam of a window in one pass.

python -m recipes.tune_reader DATA
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.numpy import save_file
from sklearn.metrics import roc_auc_score
from torch.nn.functional import cross_entropy, layer_norm
from transformers import AlbertModel, AutoTokenizer

from recipes.examples import NEXT, UNKNOWN, Example, draw, with_typos
from recipes.prose import Prose
from seamline.encoders.catalogue import ALBERT
from seamline.seams.packing import ends_of, pack
from seamline.seams.reader import reader_weights

DEPTH = 10  # the last two passes of the pretrained model serve word prediction, not order
KINDS = {
    "intact": 10, "shuffled": 22, "misplaced": 23, "moved": 18, "foreign": 11, "foreign_run": 4,
    "extract": 8, "dropped": 4,
}  # fmt: skip
LENGTHS = {2: 3, 3: 5, 4: 8, 5: 12, 6: 16, 7: 16, 8: 14, 9: 12, 10: 9, 11: 5}
WINDOWS_A_STEP = 6
# The head's columns: the join before a sentence, the join after it, its role, what it opens.
HEAD_COLUMNS = [5, 5, 3, 3]


class Student(torch.nn.Module):
    """ALBERT with one linear head over each sentence's pooled states."""

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(ALBERT.name, revision=ALBERT.revision)
        self.albert = AlbertModel.from_pretrained(
            ALBERT.name,
            revision=ALBERT.revision,
            num_hidden_layers=DEPTH,
            hidden_act="gelu_pytorch_tanh",
            add_pooling_layer=False,
        ).requires_grad_(False)
        self.layer = self.albert.encoder.albert_layer_groups.requires_grad_(True)
        self.head = torch.nn.Linear(2 * self.albert.config.hidden_size, sum(HEAD_COLUMNS))
        torch.nn.init.zeros_(self.head.weight)
        self.centre, self.spread = torch.tensor(0.0), torch.tensor(1.0)

    def pool(self, texts: list[str]) -> torch.Tensor:
        encodings = self.tokenizer.backend_tokenizer.encode_batch(texts, add_special_tokens=False)
        window = pack(
            [ends_of(encoding.ids) for encoding in encodings],
            opener=self.tokenizer.cls_token_id,
            separator=self.tokenizer.sep_token_id,
        )
        with torch.autocast("cpu", dtype=torch.bfloat16):
            states = self.albert(
                torch.from_numpy(window.ids)[None],
                token_type_ids=torch.from_numpy(window.segments)[None],
            ).last_hidden_state[0]
        sentences = states[1:].float().split((window.ends - window.starts).tolist())
        pooled = torch.stack([torch.stack([x[-1], x.mean(0)]) for x in sentences])
        return layer_norm(pooled, pooled.shape[-1:]).reshape(len(texts), -1)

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

    def fit_head(self, examples: list[Example], pool: ThreadPoolExecutor) -> None:
        """Fit the head to the frozen states first: a random head's gradients collapse ALBERT."""
        pooled = torch.cat(list(pool.map(torch.no_grad()(self.pool), [x.texts for x in examples])))
        labels = torch.cat([labels_of(example) for example in examples])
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


def labels_of(example: Example) -> torch.Tensor:
    """For each sentence: the join before it, its role, and whether it opens a paragraph or text."""
    opens = [2 if line.index == 0 else int(line.opens_paragraph) for line in example.lines]
    return torch.tensor([[UNKNOWN, *example.joins], example.roles, opens]).T


def sample(prose: Prose, rng: Random) -> Example:
    while True:
        kind = rng.choices(list(KINDS), list(KINDS.values()))[0]
        length = rng.choices(list(LENGTHS), list(LENGTHS.values()))[0]
        example = with_typos(draw(prose, kind, length, rng), rng)
        if len(example.lines) <= 10 or sum(map(len, example.texts)) < 1300:  # fits 512 positions
            return example


def validate(student: Student, examples: list[Example], pool: ThreadPoolExecutor) -> float:
    """The area under the ROC curve for telling broken seams from true ones."""

    def broken(example: Example) -> np.ndarray:
        with torch.no_grad():
            return -student(student.pool(example.texts))[0].log_softmax(1)[:, NEXT].numpy()

    truth = [join != NEXT for example in examples for join in example.joins]
    return float(roc_auc_score(truth, np.concatenate(list(pool.map(broken, examples)))))


def save(student: Student, original: dict[str, torch.Tensor], path: Path) -> None:
    """Store the change to each weight, matrices as int8, so that the hub supplies the rest."""
    weight = (student.head.weight / student.spread).detach()
    bias = student.head.bias.detach() - weight @ student.centre
    arrays = {"head.weight": weight.numpy(), "head.bias": bias.numpy()}
    for name, start in original.items():
        change = (student.albert.get_parameter(name).detach() - start).numpy()
        if change.ndim == 2:
            step = np.abs(change).max(1, keepdims=True) / 127 + 1e-12
            arrays[f"step.{name}"] = step
            change = np.rint(change / step).astype(np.int8)
        arrays[f"change.{name}"] = change
    save_file(
        arrays,
        path,
        metadata={
            "reads": "windows",
            "encoder": ALBERT.name,
            "revision": ALBERT.revision,
            "depth": str(DEPTH),
        },
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--steps", type=int, default=2200)
    options = parser.parse_args()

    # One window a thread needs no padding, and shares a busy machine better than OpenMP.
    torch.set_num_threads(1)
    torch.manual_seed(0)
    pool = ThreadPoolExecutor(2)
    rng = Random(0)
    prose, held_out = Prose(options.data, "reader"), Prose(options.data, "valid")
    checks = [sample(held_out, rng) for _ in range(150)]
    student = Student()
    original = {
        n: x.detach().clone() for n, x in student.albert.named_parameters() if x.requires_grad
    }
    groups = [
        {"params": list(student.layer.parameters()), "lr": 2e-5},
        {"params": list(student.head.parameters()), "lr": 6e-5},
    ]
    parameters = [x for group in groups for x in group["params"]]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 80, 1 - step / options.steps)
    )

    def gradient(example: Example) -> tuple[torch.Tensor, ...]:
        loss = student.loss(student.pool(example.texts), labels_of(example))
        return torch.autograd.grad(loss, parameters)

    started = time.monotonic()
    student.fit_head([sample(prose, rng) for _ in range(500)], pool)
    print(f"frozen, AUC {validate(student, checks, pool):.3f}", flush=True)
    for step in range(1, options.steps + 1):
        batch = [sample(prose, rng) for _ in range(WINDOWS_A_STEP)]
        batch.sort(key=lambda example: -sum(map(len, example.texts)))
        gradients = pool.map(gradient, batch)
        for parameter, parts in zip(parameters, zip(*gradients, strict=True), strict=True):
            parameter.grad = sum(parts[1:], parts[0])
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        schedule.step()
        if step in (60, 150, options.steps) or step % 400 == 0:
            minutes = (time.monotonic() - started) / 60
            print(
                f"{step} steps, {minutes:.1f} min, AUC {validate(student, checks, pool):.3f}",
                flush=True,
            )
    save(student, original, reader_weights("en"))


if __name__ == "__main__":
    main()
