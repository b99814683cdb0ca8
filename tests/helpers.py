"""Inputs that several test modules build."""

import gzip
import io
import pickle
import re
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import sklearn

import mvbounds
from mvbounds.text import guarantee

INPUTS = Path(__file__).parent / "fixtures" / "inputs"
HOSTILE = [
    "**bold**",
    "<img src=//127.0.0.1:9/a.png>",
    "![i](http://127.0.0.1:9/b.png)",
    "$x^2$",
    "%{x}",
    "=1+1",
    ":smile:",
    ":red[r] -> `c` &amp;",
    "</script><b>b</b>",
]


def random_votes(seed=0, rows=2000, errors=(0.1, 0.15, 0.2), classes=2, scored=0.6, unlabelled=0):
    """Voters whose errors overlap on the hard rows: predictions, labels, mask, spare rows."""
    rng = np.random.default_rng(seed)
    total = rows + unlabelled
    labels = rng.integers(classes, size=total)
    wrong = rng.random((total, len(errors))) < np.array(errors) * rng.uniform(0, 2, (total, 1))
    predictions = (labels[:, None] + wrong * rng.integers(1, classes, wrong.shape)) % classes
    mask = rng.random((rows, len(errors))) < scored
    return predictions[:rows], labels[:rows], mask, predictions[rows:] if unlabelled else None


def make_votes(**options):
    predictions, labels, mask, spare = random_votes(**options)
    return mvbounds.Votes(predictions, labels, mask, unlabelled=spare)


def clustered(seed=0, groups=80, each=15, spread=0.05):
    """Rows in groups of near copies, one group after another. No column names the groups."""
    rng = np.random.default_rng(seed)
    labels, centres = rng.integers(2, size=groups), rng.normal(size=(groups, 4))
    centres[:, 0] += labels
    X = centres.repeat(each, axis=0) + spread * rng.normal(size=(groups * each, 4))
    table = pd.DataFrame(X.round(4), columns=list("abcd"))
    return table.assign(label=np.array(["no", "yes"])[labels.repeat(each)])


def sentence(result):
    return guarantee(result.certificate("tnd").guarantee.value, result.delta).removesuffix(".")


def file(content):
    return io.BytesIO(content.encode() if isinstance(content, str) else content)


def hostile_votes_csv():
    """A votes table whose voters and classes all have names that look like markup."""
    predictions, labels, _, _ = random_votes(rows=400, errors=[0.1] * len(HOSTILE), classes=3)
    classes = np.array(HOSTILE[-4:-1])
    rows = [["label", *HOSTILE], *classes[np.column_stack([labels, predictions])].tolist()]
    return "\n".join(",".join(row) for row in rows).encode()


def needs_the_releases_scikit_learn(why):
    if not sklearn.__version__.startswith("1.9."):
        pytest.skip(f"{why}, as docs/models.md explains.")


def unpickled(path):
    if b"sklearn" in (content := gzip.decompress(path.read_bytes())):
        needs_the_releases_scikit_learn("A pickle needs the scikit-learn that made it")
    return pickle.loads(content)


def count_of(noun, text):
    """The first number that stands before this noun, such as 3000 in "3,000 rows"."""
    return int(re.search(rf"(\d[\d,]*) {noun}", text)[1].replace(",", ""))


def workbook(suffix="xlsx", merges=(), **sheets):
    """Each sheet is a frame or rows. A merge is its first and last row and its column, from 0."""
    if suffix == "xls":
        import xlwt  # the newest environment does without it

    book = openpyxl.Workbook() if suffix == "xlsx" else xlwt.Workbook()
    for name, rows in sheets.items():
        if isinstance(rows, pd.DataFrame):
            rows = [list(rows), *rows.astype(object).where(rows.notna(), None).to_numpy().tolist()]
        page = book.create_sheet(name) if suffix == "xlsx" else book.add_sheet(name, True)
        for r, c, value in ((r, *cell) for r, row in enumerate(rows) for cell in enumerate(row)):
            form = "dd.mm.yyyy" if isinstance(value, datetime) else None
            if suffix == "xls":
                page.write(r, c, value, xlwt.easyxf(num_format_str=form))
            else:
                cell = page.cell(r + 1, c + 1, value)
                cell.number_format = form or cell.number_format
                cell.data_type = "s" if isinstance(value, Text) else cell.data_type
        for first, last, column in merges:
            if suffix == "xls":
                page.merge(first, last, column, column)
            else:
                page.merge_cells(None, first + 1, column + 1, last + 1, column + 1)
    if suffix == "xlsx":
        del book["Sheet"]
    book.save(out := io.BytesIO())
    return out.getvalue()


class Text(str):
    """A workbook's cell that is no formula, whatever it starts with."""
