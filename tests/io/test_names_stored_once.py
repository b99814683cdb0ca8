"""A name that a file stores once counts towards its size in every row that has it."""

import io

import numpy as np
import pytest

import mvbounds

ROWS = 1000
TRUTH = np.arange(ROWS) % 2


def arrays(**named):
    np.savez(out := io.BytesIO(), **named)
    return io.BytesIO(out.getvalue())


def sparse_arff(name):
    rows = "".join(f"{{0 {i}{',1 b' * (i % 2)}}}\n" for i in range(ROWS))
    head = f"@relation r\n@attribute x numeric\n@attribute class {{{name},b}}\n@data\n"
    return mvbounds.read_table(io.BytesIO((head + rows).encode()))


def named_outputs(name):
    outputs = np.tile(TRUTH, (20, 1))
    classes = [name[: len(name) // 10], "b"]  # too long only for all the voters together
    return mvbounds.read_votes(arrays(labels=TRUTH, outputs=outputs, classes=classes))


def file_of_labels(name):
    labels = ["label", name, *"ab" * (ROWS // 2)][: ROWS + 1]
    outputs = arrays(outputs=np.tile([label[0] for label in labels[1:]], (2, 1)))
    return mvbounds.read_votes(outputs, labels=io.BytesIO("\n".join(labels).encode()))


@pytest.mark.parametrize("read", [sparse_arff, named_outputs, file_of_labels])
def test_a_long_one_is_refused_before_it_is_spelled_out(read, monkeypatch):
    monkeypatch.setenv("MVBOUNDS_MAX_FILE_MIB", "1")
    assert len(read("a" * 30).classes) >= 2
    with pytest.raises(mvbounds.LimitError, match="MVBOUNDS_MAX_FILE_MIB"):
        read("a" * 3000)
