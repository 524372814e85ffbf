"""Runs clang-tidy on every source file of a build, on all cores."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HARNESS_FLAGS = ["-std=c++23", "-O2", "-fPIC", "-DNDEBUG", "-DFMT_SHARED"]
LIBRARY_HEADERS = "chrono deque filesystem fstream future list set span variant fmt/ranges.h gmpxx.h nlohmann/json.hpp"


def standard_library_of(compiler: str) -> str:
    """Returns the flag for it. Clang would take that of the system's GCC, which may be too old."""
    runtime = subprocess.check_output([compiler, "-print-libgcc-file-name"], text=True)
    return f"--gcc-install-dir={Path(runtime.strip()).parent}"


def precompile_libraries(folder: Path, standard_library: str) -> list[str]:
    """Returns the flags that use them. Parsing them again would add a third to each of the harness's files."""
    header, compiled = folder / "libraries.hpp", folder / "libraries.pch"
    header.write_text("".join(f"#include <{name}>\n" for name in LIBRARY_HEADERS.split()))
    compiler = ["clang++-22", standard_library, *HARNESS_FLAGS]
    subprocess.run([*compiler, "-fpch-instantiate-templates", header, "-o", compiled], check=True)
    return [*HARNESS_FLAGS, "-include-pch", str(compiled)]


def main(build: Path) -> int:
    # This clang cannot read the CUDA toolkit's headers.
    commands = [
        entry
        for entry in json.loads((build / "compile_commands.json").read_text())
        if not entry["file"].endswith(".cu")
    ]
    # Eigen's kernels are built up to six times from the same lines; every other file is checked for each target.
    unique = {entry["file"] if "eigen3" in entry["command"] else entry["command"]: entry for entry in commands}
    files = sorted({entry["file"] for entry in commands})
    with tempfile.TemporaryDirectory() as folder:
        standard_library = standard_library_of(shlex.split(commands[0]["command"])[0])
        flags = shlex.join(precompile_libraries(Path(folder), standard_library))
        for entry in unique.values():
            entry["command"] += f" {shlex.quote(standard_library)}"
            if "-DFMT_SHARED" in entry["command"]:
                entry["command"] += f" {flags}"
        (Path(folder) / "compile_commands.json").write_text(json.dumps(list(unique.values())))

        def check(file: str) -> bool:
            command = ["clang-tidy-22", "--quiet", "--config-file=.clang-tidy", "-p", folder, file]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
            if result.returncode != 0:
                print(result.stdout or result.stderr, flush=True)
            return result.returncode == 0

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            passed = sum(pool.map(check, files))
    print(f"clang-tidy passes {passed} of {len(files)} files.")
    return 0 if passed == len(files) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
