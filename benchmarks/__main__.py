"""Run the named benchmarks, or all of them. Exit with 1 if a figure misses its target."""

import argparse
import importlib
import sys

NAMES = (
    "engine",
    "importing",
    "reruns",
    "reading",
    "wide",
    "scaling",
    "first_chart",
    "classroom",
    "crowding",
    "validity",
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    names = parser.parse_args().names or NAMES
    if unknown := set(names) - set(NAMES):
        parser.error(f"no benchmark {', '.join(unknown)}: choose from {', '.join(NAMES)}")
    missed = False
    for name in names:
        for figure in importlib.import_module(f"benchmarks.{name}").figures():
            print(figure, flush=True)
            missed |= figure.missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
