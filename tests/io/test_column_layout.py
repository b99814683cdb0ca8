import io

import numpy as np
import pandas as pd
import pytest

import mvbounds
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.io.later_frames import typed_rows

HEAD = "ref;Joined;size;rate;code;paid;extras;income;kind\n"
ROWS = [
    f"K{i};{i + 1:02}/03/2024;{i % 7},5;{i % 9}5%;{['007', '012', 'x1'][i % 3]};"
    f"{['TRUE', 'FALSE'][i % 2]};{['None', ' TV'][i % 4 // 3]};{i % 5 + 1}.250;{'ab'[i % 2]}\n"
    for i in range(24)
]


@pytest.fixture(scope="module")
def data():
    return mvbounds.read_table(io.BytesIO((HEAD + "".join(ROWS)).encode()), "kind")


@pytest.mark.parametrize("chosen", [[0, 1, 3, 4], [1], range(24)])
def test_what_pandas_reads_is_typed_as_in_training(data, chosen):
    layout = ColumnLayout.of(data)
    text = HEAD.replace("Joined", " joined") + "".join(ROWS[i] for i in chosen)
    raw = pd.read_csv(io.StringIO(text), sep=";", dtype={"income": str}).set_axis(list(chosen))
    expected = data.matrix[list(chosen)]
    np.testing.assert_array_equal(data.encoder.transform(typed_rows(layout, raw)[0]), expected)
    rows, _ = mvbounds.read_rows(io.BytesIO(text.encode()), data)
    np.testing.assert_array_equal(data.encoder.transform(rows), expected)


def test_thousands_that_pandas_took_for_decimals_are_refused(data):
    with pytest.raises(mvbounds.InputError, match="marked thousands"):
        typed_rows(ColumnLayout.of(data), pd.read_csv(io.StringIO(HEAD + ROWS[0]), sep=";"))


def test_typed_rows_are_left_alone(data):
    assert typed_rows(ColumnLayout.of(data), data.X)[0] is data.X
    assert typed_rows(ColumnLayout.of(data), data.matrix)[0] is data.matrix
