"""Stage 2: train the judge, with and without the reader's evidence, on unseen documents.

python -m recipes.train_judge DATA en
python -m recipes.train_judge DATA it de es fr --share 0.6
"""

import numpy as np
import torch
from safetensors.numpy import save_file
from torch.nn.functional import cross_entropy, dropout, pad
from torch.nn.utils.rnn import pad_sequence

from recipes.examples import NEXT, UNKNOWN
from recipes.readings import Case, cases, read_arguments
from seamline.seams.evidence import gather
from seamline.seams.judge import LAYERS
from seamline.seams.model import judge_weights
from seamline.seams.reader import Join, Role

KINDS = {
    "intact": 700, "misplaced": 750, "foreign": 550, "moved": 450, "shuffled": 250,
    "foreign_run": 200, "extract": 100, "dropped": 100, "aside": 400, "jumble": 100,
}  # fmt: skip
MEMBERS, WIDTH, EPOCHS, BATCH = 3, 32, 14, 32


class Member(torch.nn.Module):
    """The network that `seamline.seams.judge.Judge` serves."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.embed = torch.nn.Linear(features, WIDTH)
        for layer in range(LAYERS):
            self.add_module(f"mix{layer}", torch.nn.Linear(3 * WIDTH, WIDTH))
        self.decide = torch.nn.Linear(WIDTH, len(Join) + len(Role))

    def forward(self, rows: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
        hidden = self.embed(rows).relu()
        for layer in range(LAYERS):
            padded = pad(hidden * real, (0, 0, 1, 1))
            three = torch.cat([padded[:, :-2], hidden, padded[:, 2:]], 2)
            hidden = hidden + self.get_submodule(f"mix{layer}")(dropout(three, 0.1)).relu()
        return self.decide(hidden)


def loss_of(logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    joins, roles = logits.flatten(0, 1).split([len(Join), len(Role)], 1)
    join_labels, role_labels = labels.flatten(0, 1).T
    broken = torch.stack([joins[:, NEXT], joins[:, NEXT + 1 :].logsumexp(1)], 1)
    return (
        cross_entropy(broken, join_labels.clamp(max=1))
        + cross_entropy(joins, join_labels) / 2
        + cross_entropy(roles, role_labels, reduction="sum") / (join_labels != UNKNOWN).sum()
    )


def fit(rows: list[torch.Tensor], labels: list[torch.Tensor], seed: int) -> Member:
    torch.manual_seed(seed)
    member = Member(rows[0].shape[1])
    optimiser = torch.optim.AdamW(member.parameters(), weight_decay=0.2, fused=True)
    steps = EPOCHS * -(-len(rows) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(rows)).split(BATCH):
            inputs = pad_sequence([rows[index] for index in batch], batch_first=True)
            targets = pad_sequence([labels[index] for index in batch], True, UNKNOWN)
            real = inputs.any(2, keepdim=True)
            optimiser.zero_grad()
            loss_of(member(inputs + 0.1 * torch.randn_like(inputs), real), targets).backward()
            optimiser.step()
            schedule.step()
    return member


def train(training: list[Case], fast: bool) -> dict[str, np.ndarray]:
    evidence = [gather(case.passage, None if fast else case.reading) for case in training]
    centre, spread = np.concatenate(evidence).mean(0), np.concatenate(evidence).std(0)
    spread[spread < 1e-3] = np.inf  # a column that never varies in training says nothing
    rows = [torch.from_numpy((x - centre) / spread) for x in evidence]
    labels = [torch.tensor([[UNKNOWN, *x.example.joins], x.example.roles]).T for x in training]
    members = [fit(rows, labels, seed).state_dict() for seed in range(MEMBERS)]
    stacked = {name: np.stack([member[name] for member in members]) for name in members[0]}
    return {"centre": centre, "spread": spread, **stacked}


def main() -> None:
    options = read_arguments(__doc__)

    torch.set_num_threads(1)
    share = options.share / len(options.languages)
    kinds = {kind: round(count * share) for kind, count in KINDS.items()}
    training = [x for code in options.languages for x in cases(options.data, "judge", code, kinds)]
    training += [case.with_paragraphs() for case in training]
    for fast in (False, True):
        save_file(train(training, fast), judge_weights(options.languages[0], fast))


if __name__ == "__main__":
    main()
