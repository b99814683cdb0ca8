"""How results show themselves in a terminal and in a notebook: the answer first."""

from collections.abc import Iterable
from html import escape
from typing import Any


class Described:
    """Gives the text and HTML reprs of anything that can describe itself."""

    def _description(self) -> tuple[list[str], Any]:
        """Sentences, the first of them the headline, and a DataFrame of text or None."""
        raise NotImplementedError

    def __repr__(self) -> str:
        lines, table = self._description()
        return "\n".join([*lines, *([] if table is None else [table.to_string(index=False)])])

    def _repr_html_(self) -> str:
        (headline, *lines), table = self._description()
        parts = [
            f"<p><strong>{escape(headline)}</strong></p>",
            *(f"<p>{escape(x)}</p>" for x in lines),
        ]
        parts += [] if table is None else [table.to_html(index=False, border=0)]
        # The classes keep a notebook from reading dollar signs in users' text as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def as_warnings(warnings: Iterable[str]) -> list[str]:
    return [f"Warning: {warning}" for warning in warnings]
