"""A column's distinct values and codes give back every cell."""

import numpy as np
import pandas as pd
import pytest

from mvbounds.io.inference.cells import Cells


@pytest.mark.parametrize("distinct", [1, 127, 128, 129, 256, 257, 32_768, 32_769])
def test_every_cell_comes_back_from_pieces_that_hold_different_values(distinct):
    written = [f"v{i}" for i in np.random.default_rng(0).permutation(3 * distinct) % distinct]
    pieces = [written[:1], [], written[1:distinct], written[distinct:]]
    cells = Cells(pd.concat([pd.Series(p, dtype="str") for p in pieces], ignore_index=True))
    assert cells.spread(cells.values).tolist() == written
    assert cells.counts.tolist() == [3] * distinct
