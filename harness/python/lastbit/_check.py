"""Measures a callable of this process, which it serves to the program."""

from __future__ import annotations

import os
import socket
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ._program import Error, program
from ._report import Result, from_json
from ._serve import Server


class BudgetError(AssertionError):
    """The message has the worst input."""

    def __init__(self, message: str, result: Result) -> None:
        super().__init__(message)
        self.result = result


def _words(options: dict[str, Any]) -> list[str]:
    words = []
    for key, value in options.items():
        flag = "--" + key.replace("_", "-")
        if isinstance(value, tuple):
            value = ":".join(map(str, value))
        for part in value if isinstance(value, list) else [value]:
            if part is not None and part is not False:
                words.append(flag if part is True else f"{flag}={part}")
    return words


def _run(function: Callable[..., Any], options: dict[str, Any]) -> tuple[Result, bool, str]:
    name = getattr(function, "__name__", "")
    server = Server(function)
    ours, theirs = socket.socketpair()
    with ours, theirs, tempfile.TemporaryDirectory() as folder, open(Path(folder, "said"), "w+b") as said:
        options = {"name": name if name.isidentifier() else None, "output": Path(folder, "report.json"), **options}
        process = subprocess.Popen(
            [program(), "run", "--served", *_words(options)], stdin=theirs.fileno(), stdout=said, stderr=said
        )
        theirs.close()
        try:
            server.serve(ours)
        except BaseException:
            process.kill()
            raise
        finally:
            status = process.wait()
        said.seek(0)
        text = said.read().decode(errors="replace")
        if server.raised is not None:
            raise server.raised
        if status not in (0, 1):
            raise Error.from_output(text)
        (result,) = from_json(Path(options["output"]).read_bytes()).results
    return result, status == 0, "\n".join(line for line in text.splitlines() if not line.startswith("Report: "))


def measure(function: Callable[..., Any], *, op: str, format: str, **options: Any) -> Result:
    """Measures a function of one-dimensional arrays, and judges nothing by it.

    Other keywords are the options of `lastbit run`, such as inputs="exhaustive", range=(0, 9) and output="report.json".
    """
    return _run(function, {"op": op, "format": format, **options})[0]


def check(
    function: Callable[..., Any],
    *,
    op: str,
    format: str,
    max_ulp: float | None = None,
    budgets: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Result:
    """As `measure`, but it raises BudgetError unless the budget holds."""
    __tracebackhide__ = True
    options.update(op=op, format=format, max_ulp=max_ulp, budgets=budgets)
    if all(options.get(key) is None for key in ("max_ulp", "budgets", "atol", "rtol", "max_roundoffs")):
        raise Error("check needs a budget, such as max_ulp=1; measure takes none")
    result, passed, text = _run(function, options)
    if not passed:
        raise BudgetError(text, result)
    return result
