"""The `lastbit` command."""

import os
import sys

from ._program import program


def main() -> None:
    os.execv(program(), ["lastbit", *sys.argv[1:]])


if __name__ == "__main__":
    main()
