"""Run the named benchmarks, or all of them. Exit with 1 if a figure misses its target."""

import argparse
import sys

from benchmarks.measure import misses_a_target

NAMES = (
    "engine",
    "mixed",
    "importing",
    "reruns",
    "reading",
    "hostile_files",
    "wide",
    "saved_model",
    "checks",
    "decisions",
    "blend",
    "scaling",
    "first_chart",
    "classroom",
    "crowding",
    "bystander",
    "uploads",
    "mishaps",
    "validity",
    "advice",
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    names = parser.parse_args().names or NAMES
    if unknown := set(names) - set(NAMES):
        parser.error(f"no benchmark {', '.join(unknown)}: choose from {', '.join(NAMES)}")
    missed = []
    for name in names:
        print(f"\n{name}", flush=True)
        if misses_a_target(f"benchmarks.{name}"):
            missed.append(name)
    print(f"\nMissed a target: {', '.join(missed)}" if missed else "\nEvery target was met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
