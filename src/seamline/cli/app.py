"""The entry point. Only the command that runs is imported, so that start-up stays short."""

import inspect
import io
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer

from seamline.cli.console import note
from seamline.errors import SeamlineError
from seamline.version import __version__

COMMANDS = {
    "check": "Score texts for coherence and show their weak seams.",
    "train": "Learn raters' scores from a table of texts.",
    "score": "Predict scores with a trained model.",
    "evaluate": "Measure a trained model's agreement, fairness and resistance to gaming.",
    "compare": "Cross-validate several models on the same folds.",
    "describe": "Summarise the topic trees and centres of a corpus.",
    "serve": "Open the live page and the HTTP API.",
    "download": "Fetch the encoders now, for offline use later.",
}
MISTAKE = 2
PIPE_CLOSED = 141  # what a shell reports for a program that SIGPIPE ended


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    words = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a narrow locale must not end a run
    command = typer.main.get_command(_application(words[0]))
    _hide_flags_type(command)
    try:
        with command.make_context("seamline", words) as context:
            command.invoke(context)
        sys.stdout.flush()
    except typer.Exit as stop:
        return stop.exit_code
    except KeyboardInterrupt:
        note("Stopped.")
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except typer.TyperException as mistake:
        topic = f" {words[0]}" if words[0] in COMMANDS else ""
        return _fail(f"{mistake.format_message()} See 'seamline{topic} --help'.")
    except SeamlineError as mistake:
        return _fail(str(mistake))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    return 0


def _fail(message: str) -> int:
    note(f"Error: {message}")
    return MISTAKE


def _application(chosen: str) -> typer.Typer:
    application = typer.Typer(
        add_completion=False, context_settings={"help_option_names": ["-h", "--help"]}
    )
    application.callback()(_seamline)
    for name, summary in COMMANDS.items():
        if name == chosen:
            function = getattr(import_module(f"seamline.cli.{name}"), name)
            unwrapped = re.sub(r"(?<=\S)\n(?=\S)", " ", inspect.getdoc(function) or summary)
            application.command(name, help=unwrapped)(function)
        else:
            application.command(name, help=summary)(lambda: None)
    return application


def _hide_flags_type(group: Any) -> None:
    """Typer's help puts <bool> after a flag, as if it took a value."""
    for command in group, *group.commands.values():
        for option in command.get_params(typer.Context(command, **group.context_settings)):
            if getattr(option, "is_flag", False):
                option.metavar = ""


def _print_version(asked: bool) -> None:
    if asked:
        print(f"seamline {__version__}")
        raise typer.Exit


def _seamline(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Score how coherent a text is, see where a reader will stumble, and learn raters' scores.

    Try: seamline check --example
    """
