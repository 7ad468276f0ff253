"""`seamline serve`."""

import socket
from pathlib import Path
from typing import Annotated

import typer

from seamline.cli import options
from seamline.cli.console import note
from seamline.errors import SeamlineError

_WARM_UP = "The server loads its models now. The first visitor does not wait for them."


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Only this machine reaches the default.")
    ] = "127.0.0.1",
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also predict with this trained scorer.")
    ] = None,
    language: options.Language = None,
    fast: options.Fast = False,
) -> None:
    """Serve the live page and the HTTP API."""
    import uvicorn

    from seamline.analysis import check
    from seamline.server.app import create_app
    from seamline.server.guard import is_loopback
    from seamline.server.service import Service

    with _listen(host, port) as listener:
        scorer = None
        if model is not None:
            from seamline.models.scorer import Scorer

            scorer = Scorer.load(model)
        check(_WARM_UP, language=language, fast=fast)
        address, port = listener.getsockname()[:2]
        loopback = is_loopback(address)
        app = create_app(Service(language, fast, scorer), loopback=loopback)
        if not loopback:
            note("Anyone who can reach this address can use it: there is no login or encryption.")
        if scorer is not None and scorer.pairs_:
            note("This model needs a context, so it answers at /api/score and not on the page.")
        name = f"[{address}]" if ":" in address else address
        print(f"Seamline is at http://{name}:{port}/ (Ctrl-C stops it)", flush=True)
        # The access log would record the names of opened files.
        config = uvicorn.Config(
            app, access_log=False, log_level="warning", ws="none", timeout_graceful_shutdown=2
        )
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    """Take the port first, so that a busy one is reported before any model loads."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise SeamlineError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from None
    # Inherited by every connection; without it each answer can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
