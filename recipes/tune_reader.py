"""Stage 1: fine-tune ALBERT's one shared layer to judge every seam of a window in one pass.

    python -m recipes.tune_reader DATA OUTPUT.safetensors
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
from seamline.seams.packing import ends_of, pack

NAME, REVISION = "albert/albert-base-v2", "8e2f239c5f8a2c0f253781ca60135db913e5c80c"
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
        self.tokenizer = AutoTokenizer.from_pretrained(NAME, revision=REVISION)
        self.albert = AlbertModel.from_pretrained(
            NAME,
            revision=REVISION,
            num_hidden_layers=DEPTH,
            hidden_act="gelu_pytorch_tanh",
            add_pooling_layer=False,
        ).requires_grad_(False)
        self.layer = self.albert.encoder.albert_layer_groups.requires_grad_(True)
        self.head = torch.nn.Linear(2 * self.albert.config.hidden_size, sum(HEAD_COLUMNS))
        torch.nn.init.zeros_(self.head.weight)

    def forward(self, texts: list[str]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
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
        pooled = torch.from_numpy(window.pooling()) @ states.float()
        pooled = layer_norm(pooled, pooled.shape[-1:]).reshape(len(texts), -1)
        before, after, roles, opens = self.head(pooled).split(HEAD_COLUMNS, dim=1)
        return before[1:] + after[:-1], roles, opens

    def loss(self, example: Example) -> torch.Tensor:
        joins, roles, opens = self(example.texts)
        labels = torch.tensor(example.joins)
        # Whether the seam is broken matters more than how.
        broken = torch.stack([joins[:, NEXT], joins[:, NEXT + 1 :].logsumexp(1)], 1)
        opened = [2 if line.index == 0 else int(line.opens_paragraph) for line in example.lines]
        terms = [
            (1.0, broken, (labels != NEXT).long()),
            (0.6, joins, labels),
            (0.8, roles, torch.tensor(example.roles)),
            (0.2, opens, torch.tensor(opened)),
        ]
        return sum(
            weight * cross_entropy(logits, target, ignore_index=UNKNOWN, reduction="sum")
            for weight, logits, target in terms
        )


def sample(prose: Prose, rng: Random) -> Example:
    kind = rng.choices(list(KINDS), list(KINDS.values()))[0]
    length = rng.choices(list(LENGTHS), list(LENGTHS.values()))[0]
    return with_typos(draw(prose, kind, length, rng), rng)


def validate(student: Student, examples: list[Example], pool: ThreadPoolExecutor) -> float:
    """The area under the ROC curve for telling broken seams from true ones."""

    def broken(example: Example) -> np.ndarray:
        with torch.no_grad():
            return -student(example.texts)[0].log_softmax(1)[:, NEXT].numpy()

    truth = [join != NEXT for example in examples for join in example.joins]
    return float(roc_auc_score(truth, np.concatenate(list(pool.map(broken, examples)))))


def save(student: Student, original: dict[str, torch.Tensor], path: Path) -> None:
    """Store the change to each weight, matrices as int8, so that the hub supplies the rest."""
    arrays = {f"head.{name}": x.detach().numpy() for name, x in student.head.named_parameters()}
    for name, start in original.items():
        change = (student.albert.get_parameter(name).detach() - start).numpy()
        if change.ndim == 2:
            step = np.abs(change).max(1, keepdims=True) / 127 + 1e-12
            arrays[f"step.{name}"] = step
            change = np.rint(change / step).astype(np.int8)
        arrays[f"change.{name}"] = change
    save_file(arrays, path, metadata={"depth": str(DEPTH)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--steps", type=int, default=2600)
    options = parser.parse_args()

    # One window a thread needs no padding, and shares a busy machine better than OpenMP.
    torch.set_num_threads(1)
    torch.manual_seed(0)
    pool = ThreadPoolExecutor(2)
    rng = Random(0)
    prose, held_out = Prose(options.data, "reader"), Prose(options.data, "valid")
    checks = [sample(held_out, rng) for _ in range(200)]
    student = Student()
    original = {n: x.detach().clone() for n, x in student.albert.named_parameters() if x.requires_grad}
    groups = [
        {"params": list(student.layer.parameters()), "lr": 5e-5},
        {"params": list(student.head.parameters()), "lr": 4e-4},
    ]
    parameters = [x for group in groups for x in group["params"]]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 80, 1 - step / options.steps)
    )

    started = time.monotonic()
    for step in range(1, options.steps + 1):
        batch = [sample(prose, rng) for _ in range(WINDOWS_A_STEP)]
        batch.sort(key=lambda example: -sum(map(len, example.texts)))
        gradients = pool.map(lambda x: torch.autograd.grad(student.loss(x), parameters), batch)
        for parameter, parts in zip(parameters, zip(*gradients, strict=True), strict=True):
            parameter.grad = sum(parts[1:], parts[0])
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        schedule.step()
        if step in (100, options.steps) or step % 325 == 0:
            minutes = (time.monotonic() - started) / 60
            print(f"{step} steps, {minutes:.1f} min, AUC {validate(student, checks, pool):.3f}", flush=True)
            save(student, original, options.output)


if __name__ == "__main__":
    main()
