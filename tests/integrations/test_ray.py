"""A real Ray cluster, started here on loopback with usage stats and the dashboard off."""

import json
import os
import signal
import socket
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pytest

from seamline.analysis import check
from seamline.cli.app import main
from seamline.cli.run import Run
from seamline.errors import SeamlineError
from seamline.formats.items import Item, Selection
from seamline.formats.jobs import CheckJob
from seamline.models.scorer import Scorer
from tests.texts import BEES

if not find_spec("ray"):
    pytest.skip("needs the ray extra", allow_module_level=True)

from seamline.integrations import ray_cluster
from seamline.integrations.batches import check_batch

TEXTS = [f"{BEES} We sold {n} of them." if n % 5 else "" for n in range(24)]


@pytest.fixture(scope="module")
def address():
    with ray_cluster.local_cluster():
        import ray

        yield ray.get_runtime_context().gcs_address


def test_an_address_where_nothing_listens_fails_at_once(capsys):
    """It comes before the cluster starts, since a connected program keeps its connection."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        nowhere = f"127.0.0.1:{unused.getsockname()[1]}"
        assert main(["check", "--example", "--json", "--ray", nowhere]) == 2
    assert f"Ray cluster at '{nowhere}'" in capsys.readouterr().err


def test_the_cluster_is_on_loopback(address):
    assert address.startswith("127.0.0.1:")


@pytest.mark.parametrize("command", ["check", "score"])
def test_the_command_writes_the_same_bytes_on_ray(address, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(ray_cluster, "_TASK_CHARACTERS", 500)
    monkeypatch.setattr(ray_cluster, "_TASKS_A_CORE", 3)
    Path("shards").mkdir()
    for shard in range(2):
        lines = [json.dumps({"n": shard, "text": text}) for text in TEXTS[shard::2]]
        Path(f"shards/{shard}.jsonl").write_text("\n".join([*lines, "{broken"]))
    if command == "score":
        Scorer("length").fit([BEES, BEES * 2, BEES * 3] * 7, [1, 2, 3] * 7).save("model")
    arguments = [command, "--fast" if command == "check" else "model", "shards", "--keep", "n"]
    assert main([*arguments, "-o", "plain.jsonl"]) == 0
    assert main([*arguments, "-o", "ray.jsonl", "--ray", address]) == 0
    assert Path("ray.jsonl").read_bytes() == Path("plain.jsonl").read_bytes()


def test_a_killed_worker_loses_and_repeats_no_row(address, tmp_path, capsys):
    @dataclass(frozen=True)
    class Dying(CheckJob):
        def record(self, item):
            if item.id == "13" and not (tmp_path / "died").exists():
                (tmp_path / "died").touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return super().record(item)

    lines = (json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(TEXTS))
    (tmp_path / "in.jsonl").write_text("".join(lines))
    Run([str(tmp_path / "in.jsonl")], Selection(), as_json=True, ray=address).records(
        Dying(fast=True)
    )
    assert (tmp_path / "died").exists()
    expected = (check(text, id=str(n), fast=True).to_dict() for n, text in enumerate(TEXTS))
    assert capsys.readouterr().out.splitlines() == list(map(json.dumps, expected))


def test_a_worker_with_another_model_stops_the_run(address):
    class Drifting(CheckJob):
        def key(self):
            return str(os.getpid())

    with pytest.raises(SeamlineError, match="differs"):
        list(ray_cluster.results_on_ray(Drifting(), iter([Item("a", BEES)]), address))


def test_the_batch_function_goes_from_parquet_to_parquet(address, tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq
    import ray.data

    pq.write_table(pa.table({"n": range(6), "text": TEXTS[:6]}), tmp_path / "in.parquet")
    dataset = ray.data.read_parquet(str(tmp_path / "in.parquet"))
    dataset.map_batches(
        check_batch, batch_size=1, batch_format="pyarrow", fn_kwargs={"fast": True}
    ).write_parquet(str(tmp_path / "out"))
    scores = pq.read_table(tmp_path / "out").sort_by("n")["seamline_score"].to_pylist()
    assert scores == [check(text, fast=True).score for text in TEXTS[:6]]
