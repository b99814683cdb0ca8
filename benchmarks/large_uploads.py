"""The worst uploads that the hosted limits admit, as the files of one visitor."""

import io
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.paths import STORED_STUDY

_LONG = 990_000


@dataclass(frozen=True)
class Case:
    """The content of each upload slot, and the sidebar's settings."""

    files: dict[str, bytes]
    link: str = "voters=5&depth=8"


def rng(seed: int = 0) -> np.random.Generator:
    return np.random.default_rng(seed)


def csv(table: pd.DataFrame) -> bytes:
    return table.to_csv(index=False).encode()


def names(count: int, length: int) -> NDArray[np.object_]:
    return np.array([f"n{i}".ljust(length, "x") for i in range(count)], object)


def labelled(rows: int, classes: int = 2, length: int = 2, seed: int = 0) -> pd.DataFrame:
    """One feature, which tells the class in most rows."""
    x = rng(seed).random(rows)
    codes = (classes * (x + rng(seed + 99).normal(0, 0.3 / classes, rows))).astype(int)
    return pd.DataFrame({"x": x.round(9), "label": names(classes, length)[codes % classes]})


def with_second_files(make: Callable[[int], pd.DataFrame]) -> Case:
    """Other rows of the same kind, to predict."""
    return Case({"table": csv(make(0)), "predict": csv(make(1))})


def free_text(seed: int) -> pd.DataFrame:
    words = np.array([f"w{i:x}" for i in range(400_000)], object)
    texts = map(" ".join, words[rng(seed).integers(len(words), size=(40_000, 90))])
    return labelled(40_000, seed=seed).assign(x=list(texts))


def wide(seed: int) -> pd.DataFrame:
    values = pd.DataFrame(rng(seed).random((990, 1999)).round(9)).add_prefix("x")
    return values.assign(label=np.where(values["x0"] > 0.5, "a", "b"))


def categories(seed: int) -> pd.DataFrame:
    values = pd.DataFrame(names(5000, 11)[rng(seed).integers(5000, size=(99_000, 18))])
    return values.add_prefix("c").join(labelled(99_000, seed=seed))


def long_names(length: int, classes: int = 50) -> Case:
    """Of classes, columns and categories."""
    table = labelled(130, classes, length).assign(c=names(3, length)[np.arange(130) % 3])
    table = table.rename(columns={"x": "x" * length, "c": "c" * length})
    return Case({"table": csv(table), "predict": csv(table.head(20))})


def one_long_cell(seed: int) -> pd.DataFrame:
    """As wide as its longest cell, a column would take terabytes."""
    table = labelled(400_000, seed=seed).assign(c=names(9, 2)[rng(seed).integers(9, size=400_000)])
    table.loc[7, ["label", "c"]] = "x" * 100_000
    return table


def unwritten_class() -> bytes:
    """A sparse ARFF row that names no class has the first."""
    head = f"@relation r\n@attribute x numeric\n@attribute class {{{'a' * 10_000},b}}\n@data\n"
    return (head + "".join(f"{{0 {i}{',1 b' * (i % 2)}}}\n" for i in range(400_000))).encode()


def votes(rows: int, voters: int, classes: int, length: int = 2, seed: int = 0) -> bytes:
    truth = rng(seed).integers(classes, size=(rows, 1))
    said = (truth + (rng(seed + 99).random((rows, voters)) < 0.2)) % classes
    return csv(pd.DataFrame(np.hstack([truth, said]), columns=["label", *names(voters, length)]))


def outputs() -> bytes:
    truth = rng().integers(100, size=6_000)
    scores = rng(1).normal(size=(20, 6_000, 100)) + 3 * np.eye(100)[truth]
    np.savez(out := io.BytesIO(), labels=truth, outputs=scores.astype(np.float16))
    return out.getvalue()


def named_outputs() -> bytes:
    truth = rng().integers(2, size=100_000, dtype=np.int8)
    classes = names(2, 1_000).astype(str)
    np.savez_compressed(out := io.BytesIO(), labels=truth, outputs=[truth] * 19, classes=classes)
    return out.getvalue()


def workbook() -> bytes:
    table = pd.DataFrame(rng().integers(99, size=(35_000, 18))).add_prefix("c")
    table.join(labelled(35_000)).to_excel(out := io.BytesIO(), index=False)
    return out.getvalue()


def sparse_rows() -> bytes:
    columns = np.sort(rng().integers(10_000, size=(20_000, 20)) + 10_000 * np.arange(20)) + 1
    lines = (f"{row[0] % 2} " + " ".join(f"{c}:1" for c in row) for row in columns)
    return "\n".join(lines).encode()


def results(data_sets: int, repeats: int, length: int = 8) -> Case:
    stored = pd.read_csv(STORED_STUDY)
    run = stored[(stored["dataset"] == "letter") & (stored["repeat"] == 0)].head(3)
    runs = pd.MultiIndex.from_product([names(data_sets, length), range(repeats)])
    table = runs.to_frame(False, ["dataset", "repeat"]).merge(run.iloc[:, 2:], how="cross")
    return Case({"study": csv(table)})


def bare_rows(rows: int) -> bytes:
    return csv(pd.DataFrame({"x": rng(1).random(rows).round(9)}))


CASES: dict[str, Callable[[], Case]] = {
    "a test file of new classes": lambda: Case(
        {
            "table": csv(labelled(500)),
            "test_rows": csv(pd.concat([labelled(500, seed=1), labelled(9_000, 90_000, seed=2)])),
        }
    ),
    "names of 96 kB": lambda: long_names(96_000),
    "one long cell": lambda: with_second_files(one_long_cell),
    "a long class that is not written": lambda: Case({"table": unwritten_class()}),
    "long classes to predict": lambda: Case(
        {"table": csv(labelled(2_000, 2, 1_000)), "predict": bare_rows(_LONG)}, "voters=5"
    ),
    "990,000 rows to predict": lambda: Case(
        {"table": csv(labelled(2_000, 2, 45)), "predict": bare_rows(_LONG)}
    ),
    "990,000 rows": lambda: Case({"table": csv(labelled(_LONG)), "predict": bare_rows(500_000)}),
    "990,000 rows and test rows": lambda: Case(
        {
            "table": csv(labelled(_LONG)),
            "test_rows": csv(labelled(_LONG, seed=1)),
            "unlabelled": bare_rows(_LONG),
        }
    ),
    "100 classes": lambda: Case(
        {"table": csv(labelled(20_000, 100)), "predict": bare_rows(2 * _LONG)}
    ),
    "100 classes and test rows": lambda: Case(
        {"table": csv(labelled(5_000, 100)), "test_rows": csv(labelled(_LONG, 100, seed=1))}
    ),
    "free text": lambda: with_second_files(free_text),
    "2,000 columns": lambda: with_second_files(wide),
    "many categories": lambda: with_second_files(categories),
    "200,000 sparse columns": lambda: Case(dict.fromkeys(("table", "predict"), sparse_rows())),
    "a workbook": lambda: Case(dict.fromkeys(("table", "predict"), workbook())),
    # Last of the tables, since a session keeps a setting that the next link does not name.
    "1,000 voters": lambda: Case({"table": csv(labelled(100_000))}, "voters=1000&kind=Stumps"),
    "mixed learners": lambda: Case(
        {"table": csv(labelled(6_000, 100))}, "voters=10&kind=Mixed+learners&test=0"
    ),
    "1,000 voters on whole rows": lambda: Case(
        {"table": csv(labelled(100_000))}, "voters=1000&kind=Stumps&validation=0.9&test=0.05"
    ),
    "long votes": lambda: Case(
        {"votes": votes(660_000, 2, 100), "test_votes": votes(660_000, 2, 100, seed=1)}
    ),
    "wide votes with long names": lambda: Case(
        {"votes": votes(1_990, 1_000, 100, 2_000), "test_votes": votes(1_990, 1_000, 100, 2_000, 1)}
    ),
    "outputs with long classes": lambda: Case({"votes": named_outputs()}),
    "networks' outputs": lambda: Case({"votes": outputs()}),
    "results of many repeats": lambda: results(10, 900),
    "results of many data sets": lambda: results(9_000, 1),
    "results with long names": lambda: results(80, 1, 96_000),
}
