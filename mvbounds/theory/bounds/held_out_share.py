"""How much of a table the blended vote holds out. It depends on the table's size alone."""

_LEAST, _MOST, _ENOUGH = 0.2, 0.4, 6000


def held_out_share(units: int) -> float:
    """A rare class needs many counted rows, and a small table needs its rows to learn from."""
    return min(_MOST, max(_LEAST, _ENOUGH / units))


def size_holding_out(units: int) -> float:
    """The least size of table of which so many rows or groups are held out."""
    return units / (_MOST if units <= _ENOUGH else _LEAST)
