"""`--ray`: this process reads and writes as always, and a Ray Data pipeline does the computing.

Workers so need no access to the inputs, and order, resuming and records are the plain command's.
"""

import json
import logging
import os
import pickle
import re
import secrets
import site
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from seamline.encoders.workers import thread_count
from seamline.errors import SeamlineError
from seamline.formats.items import Item
from seamline.formats.jobs import Job
from seamline.formats.writers import Record
from seamline.integrations.batches import use_assigned_cores

_TASK_CHARACTERS = 64_000  # seconds of work, beside which Ray's cost a task is small
_ITEM_CHARACTERS = 100  # what an item costs, however short its text
_TASKS_A_CORE = 32  # in one window of the input. Cores stand idle only at a window's end
_FEWEST_TASKS_A_CORE = 6
_CONNECT_SECONDS = 10
_LARGEST_WINDOW = 500_000_000


def results_on_ray(job: Job, items: Iterator[Item], address: str) -> Iterator[tuple[Item, Record]]:
    """As `job.results`, on the cluster at that address. Ray runs a dead worker's task again."""
    with _connected(address):
        import ray

        work = partial(_work, job, job.key())
        while True:
            cores = max(1, int(ray.cluster_resources().get("CPU", 1)))
            window = _take(items, min(cores * _TASKS_A_CORE * _TASK_CHARACTERS, _LARGEST_WINDOW))
            if not window:
                return
            yield from zip(window, _records(work, _tasks(window, cores), job.device), strict=True)


@contextmanager
def local_cluster() -> Iterator[None]:
    """Start Ray on this machine, on loopback, so that it contacts nothing else.

    Ray reads some of these settings when it is imported, so enter this first.
    """
    from huggingface_hub.constants import HF_HOME

    with tempfile.TemporaryDirectory() as home:
        # Even with usage stats off, Ray asks three clouds' metadata services where it is running,
        # unless it finds this file in the home folder.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        settings = {
            "HOME": home,
            "USERPROFILE": home,
            "HF_HOME": HF_HOME,
            "PYTHONUSERBASE": site.getuserbase(),
            "RAY_AUTH_TOKEN": secrets.token_hex(),  # or Ray makes one, and says so
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # despite its name: loopback, on any system
        }
        with _environment(settings), _session("local", num_cpus=thread_count()):
            yield


@contextmanager
def _connected(address: str) -> Iterator[None]:
    """A program that is connected to Ray already keeps its connection."""
    if "ray" in sys.modules and sys.modules["ray"].is_initialized():
        yield
    else:
        with local_cluster() if address == "local" else _session(address):
            yield


@contextmanager
def _session(address: str, num_cpus: int | None = None) -> Iterator[None]:
    import ray

    try:
        if place := re.fullmatch(r"(?:ray://)?\[?(.+?)\]?:(\d+)", address):
            # Ray itself would keep trying a wrong address for minutes.
            socket.create_connection((place[1], int(place[2])), _CONNECT_SECONDS).close()
        ray.init(
            address,
            include_dashboard=False,
            log_to_driver=False,
            logging_level=logging.ERROR,
            num_cpus=num_cpus,
        )
    except (OSError, OverflowError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise SeamlineError(f"Cannot use the Ray cluster at '{address}': {cause}.") from error
    try:
        yield
    finally:
        ray.shutdown()


@contextmanager
def _environment(settings: dict[str, str]) -> Iterator[None]:
    with ExitStack() as undo:
        for name, value in settings.items():
            if name in os.environ:
                undo.callback(os.environ.update, {name: os.environ[name]})
            else:
                undo.callback(os.environ.pop, name)
            os.environ[name] = value
        yield


def _size(item: Item) -> int:
    text = item.text if isinstance(item.text, str) else item.text.text
    return _ITEM_CHARACTERS + len(text) + len(item.context or "")


def _take(items: Iterator[Item], characters: float) -> list[Item]:
    taken = []
    for item in items:
        taken.append(item)
        characters -= _size(item)
        if characters <= 0:
            break
    return taken


def _tasks(window: list[Item], cores: int) -> list[dict[str, bytes]]:
    size = min(_TASK_CHARACTERS, sum(map(_size, window)) / (cores * _FEWEST_TASKS_A_CORE))
    rest = (replace(item, kept={}) for item in window)
    return [{"items": pickle.dumps(task)} for task in iter(lambda: _take(rest, size), [])]


def _records(work: Any, tasks: list[dict[str, bytes]], device: str) -> Iterator[Record]:
    import ray.data

    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    if device == "cuda" and not ray.cluster_resources().get("GPU"):
        raise SeamlineError("The Ray cluster has no GPU: leave out --device cuda.")
    dataset = ray.data.from_items(tasks, override_num_blocks=len(tasks))
    done = dataset.map_batches(work, batch_size=None, num_gpus=int(device == "cuda"))
    try:
        for batch in done.iter_batches(batch_size=None):
            for answer in map(json.loads, batch["answer"]):
                if isinstance(answer, str):
                    raise SeamlineError(f"On a Ray worker: {answer}")
                yield from answer
    except ray.exceptions.RayError as error:
        cause = str(error).strip().rpartition("\n")[2]
        raise SeamlineError(f"Ray failed: {cause}. Every node needs this Seamline.") from error


def _work(job: Job, key: str, batch: dict[str, Any]) -> dict[str, list[str]]:
    """Each task's records, or the message of the mistake that stopped it."""
    use_assigned_cores()
    try:
        if job.key() != key:
            raise SeamlineError(
                "Seamline or the model differs from the one here. Install the same."
            )
        tasks = map(pickle.loads, batch["items"])
        return {"answer": [json.dumps([record for _, record in job.results(x)]) for x in tasks]}
    except SeamlineError as mistake:
        return {"answer": [json.dumps(str(mistake))]}
