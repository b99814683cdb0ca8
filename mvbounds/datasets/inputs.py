"""`Inputs`: rows as the voters take them, with the free text that only the blended vote reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvbounds.datasets.sparse_rows import hashed_parts, stack


@dataclass(frozen=True, eq=False)
class Inputs:
    """A dense or sparse matrix of numbers, and each column of text by its name."""

    matrix: Any
    texts: dict[str, NDArray[np.object_]] = field(default_factory=dict)

    @classmethod
    def of(cls, features: Any) -> "Inputs":
        return features if isinstance(features, Inputs) else cls(features)

    @classmethod
    def stacked(cls, parts: Sequence["Inputs"]) -> "Inputs":
        texts = {name: np.concatenate([p.texts[name] for p in parts]) for name in parts[0].texts}
        return cls(stack([part.matrix for part in parts]), texts)

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    def hashed_parts(self) -> Iterator[Any]:
        """The bytes of the rows' hash."""
        yield from hashed_parts(self.matrix)
        yield from (repr(texts.tolist()).encode() for texts in self.texts.values())

    @property
    def wordless(self) -> dict[str, NDArray[np.bool_]]:
        """For each column of text, the rows that have no letter in it."""
        return {
            name: np.array([not any(map(str.isalpha, text)) for text in texts], bool)
            for name, texts in self.texts.items()
        }

    def take(self, rows: Any) -> "Inputs":
        return Inputs(self.matrix[rows], {name: each[rows] for name, each in self.texts.items()})
