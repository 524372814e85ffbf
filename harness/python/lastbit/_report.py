"""Stored reports, as plain typed values. Bit patterns are integers."""

from __future__ import annotations

import json
import os
import subprocess
from dataclasses import dataclass, field
from typing import Any

from ._program import Error, program


@dataclass(frozen=True)
class Example:
    input: tuple[int, ...]
    got: int | None
    want: int
    length: int
    index: int


@dataclass(frozen=True)
class Finding:
    kind: str
    count: int
    example: Example


@dataclass(frozen=True)
class Result:
    """A skipped one has no figures. `data` is all of its JSON."""

    case: str
    target: str
    status: str
    inputs: int
    exhaustive: bool
    max_ulp: float | None
    max_ulp_normal: float | None
    misrounded: int | None
    worst: Example | None
    findings: dict[str, Finding]
    causes: list[str]
    data: dict[str, Any] = field(repr=False)


@dataclass(frozen=True)
class Report:
    host: dict[str, Any]
    results: list[Result]
    data: dict[str, Any] = field(repr=False)


def _example(data: dict[str, Any]) -> Example:
    got = int(data["got"], 16) if data["got"] else None
    return Example(
        tuple(int(bits, 16) for bits in data["input"]), got, int(data["want"], 16), data["length"], data["index"]
    )


def _result(data: dict[str, Any]) -> Result:
    findings = [Finding(part["kind"], part["count"], _example(part["example"])) for part in data.get("findings", [])]
    return Result(
        case=data["case"],
        target=data["target"],
        status=data["status"],
        inputs=data.get("inputs", 0),
        exhaustive=data.get("exhaustive", False),
        max_ulp=data.get("max_ulp"),
        max_ulp_normal=data.get("max_ulp_normal"),
        misrounded=data.get("misrounded"),
        worst=_example(data["worst"]) if data.get("worst") else None,
        findings={finding.kind: finding for finding in findings},
        causes=[cause["kind"] for cause in data.get("causes", [])],
        data=data,
    )


def from_json(text: bytes) -> Report:
    data = json.loads(text)
    return Report(data["host"], [_result(result) for result in data["results"]], data)


def load(path: str | os.PathLike[str]) -> Report:
    """Reads a report by way of the program, which knows every version of the format."""
    shown = subprocess.run([program(), "show", "--as", "json", "--", os.fspath(path)], capture_output=True, check=False)
    if shown.returncode != 0:
        raise Error.from_output(shown.stderr.decode(errors="replace"))
    return from_json(shown.stdout)
