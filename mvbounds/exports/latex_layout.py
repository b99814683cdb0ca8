"""Lay a table out on an article's page, in type of at least 8 points, with booktabs alone.

Names and headings wrap, and figures never do. Columns that do not fit beside each other go to a
further table, and so do rows that do not fit on the page.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from mvbounds.exports.latex_text import ems, escape_latex, wrapped
from mvbounds.reporting.study_means import Cell

_WIDTH, _HEIGHT = 345, 500  # in points: an article's text, less room for a caption
_SIZES = (10, 9, 8)
_LEADING = 1.2
_LEAST_GAP, _WIDEST_GAP = 0.75, 1.5  # between columns, in ems like the lengths below
_LEAST_NAMES, _WIDEST_TEXT, _LEAST_WIDTH = 6.5, 14.0, 20.0
_BOLD, _ITALIC = 1.16, 1.15  # times as wide as plain type
_MOST_LINES = 8  # of one name
_WORDS = ("vacuous", "no value")


@dataclass(frozen=True)
class Row:
    """One without cells is a heading of the indented rows below it."""

    name: str
    cells: Sequence[Cell] = ()
    is_indented: bool = False


@dataclass(frozen=True)
class Block:
    """Rows between two rules, under a title if there is one."""

    title: str
    rows: Sequence[Row]


@dataclass(frozen=True)
class _Column:
    """The lines of source for its heading, and for each row of each block."""

    width: float
    heading: list[str]
    cells: list[list[list[str]]]


@dataclass(frozen=True)
class _Tabular:
    columns: int
    lines: list[str]


def fitted_table(
    headings: Sequence[str], blocks: Sequence[Block], comments: Sequence[str], notes: Sequence[str]
) -> str:
    """The first heading is that of the rows' names. Notes are printed, and comments are not."""
    columns = [_column(heading, blocks, i) for i, heading in enumerate(headings[1:])]
    names = max(ems(row.name) + row.is_indented for block in blocks for row in block.rows)
    names = max(names, ems(headings[0]))
    unwrapped = names + sum(column.width + _WIDEST_GAP for column in columns)
    for size in _SIZES:
        room, most_lines = _WIDTH / size, int(_HEIGHT / size / _LEADING)
        width = min(room, max(unwrapped, _LEAST_WIDTH))
        tabulars = [
            tabular
            for panel in _panels(columns, room - min(names, _least(names, _LEAST_NAMES)))
            for tabular in _tabulars(headings[0], names, panel, blocks, width, most_lines)
        ]
        printed = [line for note in notes for line in wrapped(note, width)]
        is_one_page = len(printed) + sum(len(t.lines) for t in tabulars) <= most_lines
        if unwrapped <= room and is_one_page:
            break
    if not is_one_page:
        comments = [*comments, "This is over a page long, so do not put it all in one float."]
    parts = [_source(t, size, width, notes if t is tabulars[-1] else ()) for t in tabulars]
    return "".join(f"% {escape_latex(c)}\n" for c in comments) + "\\bigskip\n".join(parts)


def _least(text: float, usual: float) -> float:
    """The narrowest column for text of this length, so that it takes few lines."""
    return min(max(usual, text / 3), _WIDEST_TEXT)


def _lines(words: str, width: float) -> list[str]:
    lines = wrapped(words, width + 1e-9)
    if len(lines) > _MOST_LINES:
        lines = [*lines[: _MOST_LINES - 3], "…", *lines[-2:]]
    return list(map(escape_latex, lines))


def _column(heading: str, blocks: Sequence[Block], index: int) -> _Column:
    """Deviations are padded to one length, so that the ± signs stand in a line."""
    own = [[row.cells[index] if row.cells else Cell("") for row in b.rows] for b in blocks]
    longest = max(len(_parts(cell)[1]) for cells in own for cell in cells)
    figures = [[_figure(cell, longest) for cell in cells] for cells in own]
    width = _least(ems(heading), max(map(ems, heading.split()), default=0))
    width = max(width, *(room for block in figures for room, _ in block))
    cells = [[lines for _, lines in block] for block in figures]
    return _Column(width, _lines(heading, width), cells)


def _parts(cell: Cell) -> tuple[str, str, str]:
    """The mean, the deviation, and any remark in brackets."""
    figure, bracket, remark = cell.text.partition(" (")
    mean, _, deviation = figure.partition(" ± ")
    return mean, deviation, (bracket + remark).strip()


def _figure(cell: Cell, longest: int) -> tuple[float, list[str]]:
    mean, deviation, remark = _parts(cell)
    source, width = escape_latex(mean), ems(mean)
    if cell.is_best or mean in _WORDS:
        source, width = rf"\{'textbf' if cell.is_best else 'emph'}{{{source}}}", width * _BOLD
    if deviation:
        padding = "0" * (longest - len(deviation))
        source += escape_latex(f"±{deviation}") + (rf"\phantom{{{padding}}}" if padding else "")
        width += ems(f"±{deviation}{padding}")
    return max(width, ems(remark)), [source, *filter(None, [escape_latex(remark)])]


def _panels(columns: list[_Column], room: float) -> list[list[_Column]]:
    """The fewest runs of about equally many columns that each fit the room."""
    for count in range(1, len(columns)):
        ends = [math.ceil(i * len(columns) / count) for i in range(count + 1)]
        panels = [columns[ends[i] : ends[i + 1]] for i in range(count)]
        if all(sum(c.width + _LEAST_GAP for c in panel) <= room for panel in panels):
            return panels
    return [[column] for column in columns]


def _tabulars(
    corner: str,
    names: float,
    panel: list[_Column],
    blocks: Sequence[Block],
    width: float,
    most_lines: int,
) -> list[_Tabular]:
    """These columns beside the names, a page at a time. A block is cut only if it fills a page."""
    figures = sum(column.width for column in panel)
    names = min(names, width - figures - _LEAST_GAP * len(panel))
    upside_down = [_lines(corner, names)[::-1], *(column.heading[::-1] for column in panel)]
    head = [r"\toprule", *_rows(upside_down)[::-1]]
    pages = [list(head)]
    for b, block in enumerate(blocks):
        title = _lines(block.title, width / _ITALIC) if block.title else []
        start = [r"\midrule", *(rf"\rlap{{\emph{{{line}}}}} \\" for line in title)]
        groups: list[list[str]] = []  # a row, with those that are indented under it
        for r, row in enumerate(block.rows):
            indent = r"\quad " * row.is_indented
            name = [indent + line for line in _lines(row.name, names - row.is_indented)]
            if not row.is_indented:
                groups.append([])
            groups[-1] += _rows([name, *(column.cells[b][r] for column in panel)])
        whole = [line for group in groups for line in group]
        spare = most_lines - len(head) - len(start)
        pieces = [g[i : i + spare] for g in groups for i in range(0, len(g), spare)]
        for i, piece in enumerate([whole] if len(whole) <= spare else pieces):
            opening = [] if i else start
            if len(pages[-1]) + len(opening) + len(piece) > most_lines:
                pages.append(list(head))
                opening = start
            pages[-1] += [*opening, *piece]
    return [_Tabular(len(panel), [*page, r"\bottomrule"]) for page in pages]


def _rows(cells: list[list[str]]) -> list[str]:
    return [" & ".join(line) + r" \\" for line in zip_longest(*cells, fillvalue="")]


def _source(tabular: _Tabular, size: int, width: float, notes: Sequence[str]) -> str:
    """A group of its own, which can be moved to a float. It leaves the document's type as it is."""
    points = f"{math.floor(width * size)}pt"
    layout = rf"@{{\extracolsep{{\fill}}}}l{'r' * tabular.columns}@{{}}"
    printed = [_breakable(note, width) for note in notes]
    lines = [
        rf"{{\par\fontsize{{{size}}}{{{size * _LEADING:g}}}\selectfont"
        r"\frenchspacing\setlength{\tabcolsep}{2pt}\noindent",
        rf"\begin{{tabular*}}{{{points}}}{{{layout}}}",
        *tabular.lines,
        r"\end{tabular*}\par" + r"\smallskip" * bool(notes),
        *(rf"\noindent\parbox[t]{{{points}}}{{\raggedright\strut {n}\strut}}\par" for n in printed),
        "}",
    ]
    return "\n".join(lines) + "\n"


def _breakable(note: str, width: float) -> str:
    """TeX wraps a note itself, but must be told where it may cut a word longer than a line."""
    return " ".join(r"\allowbreak{}".join(_lines(word, width - 1)) for word in note.split())
