"""Real servers on loopback, and a real browser."""

import subprocess
from importlib.resources import files

import httpx
import pytest

from benchmarks.live import CHROMIUM, chromium, serving
from benchmarks.timing import SEAMLINE
from seamline.models.scorer import Scorer
from tests.texts import BEES


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """A scorer for two prompts, each with its own scale."""
    texts = [" ".join([BEES] * (1 + i % 4)) + f" Year {i}." for i in range(40)]
    prompts = ["bees"] * 20 + ["hives"] * 20
    labels = [(1 + i % 4) * (1 if i < 20 else 10) for i in range(40)]
    folder = tmp_path_factory.mktemp("server") / "model"
    Scorer("length").fit(texts, labels, per=prompts).save(folder)
    return folder


@pytest.fixture(scope="session")
def server(model):
    with serving("--model", str(model)) as running:
        yield running


@pytest.fixture
def http(server):
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture(scope="session")
def command():
    def run(*arguments):
        return subprocess.run([SEAMLINE, *map(str, arguments)], capture_output=True, text=True)

    return run


@pytest.fixture(scope="session")
def example():
    return files("seamline.server").joinpath("static/example.txt").read_text("utf-8").strip()


# Playwright holds an event loop while it runs, which other tests must not inherit.
@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not on PATH")
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser, server):
    """The live page. A script error or a request to any other address fails the test."""
    page = browser.new_page(viewport={"width": 1200, "height": 800})
    page.set_default_timeout(60_000)
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(server.url)
    yield page
    page.context.close()
    assert not errors
    assert all(url.startswith((server.url, "blob:", "data:", "file:")) for url in requests)
