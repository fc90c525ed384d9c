"""The entry point: a command, or else the editor."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from bneditor.bundled import VERSION
from bneditor.cli import (
    blanket,
    check,
    citest,
    convert,
    diff,
    discretise,
    dsep,
    editor,
    explain,
    info,
    learn,
    predict,
    query,
    quiz,
    render,
    sample,
)
from bneditor.errors import Error, suggestion
from bneditor.formats.recognition import FORMAT_NAMES

_COMMANDS = {
    "query": query,
    "dsep": dsep,
    "explain": explain,
    "blanket": blanket,
    "info": info,
    "convert": convert,
    "discretise": discretise,
    "diff": diff,
    "quiz": quiz,
    "render": render,
    "citest": citest,
    "check": check,
    "learn": learn,
    "predict": predict,
    "sample": sample,
}


def _parser() -> argparse.ArgumentParser:
    commands = "".join(f"  {name:12}{module.__doc__}\n" for name, module in _COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="bneditor",
        usage="bneditor [MODEL]\n       bneditor COMMAND ...",
        description="Edit and query Bayesian networks. Without a command, open the editor.",
        epilog=f"commands:\n{commands}\n"
        f"MODEL is a {FORMAT_NAMES}\n"
        "file, or an exported web page. DATA is a CSV, TSV, Excel or Netica case file.\n"
        "See bneditor COMMAND --help.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"bneditor {VERSION}")
    return parser


def _run(arguments: Sequence[str]) -> int:
    if arguments and (module := _COMMANDS.get(arguments[0])):
        parser = argparse.ArgumentParser(f"bneditor {arguments[0]}", description=module.__doc__)
        module.configure(parser)
        # Node names may come after the options as well as before.
        module.run(parser.parse_intermixed_args(arguments[1:]))
        return 0
    if any(argument.startswith("-") for argument in arguments[:1]):
        _parser().parse_args(arguments)
    if len(arguments) > 1:
        hint = suggestion(arguments[0], _COMMANDS) or " See bneditor --help."
        raise Error(f'"{arguments[0]}" is not a command.{hint}')
    return editor.run(Path(arguments[0]) if arguments else None)


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _run(sys.argv[1:] if arguments is None else arguments)
        print(end="", flush=True)  # an application without a console has no stdout to flush
    except Error as error:
        print(f"bneditor: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` has had enough
            print(f"bneditor: Could not write the output: {error.strerror}.", file=sys.stderr)
        # Keep Python from trying to flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return 130
    return status
