"""The lesson's pictures."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import NDArray

from mvbounds.lesson.captions import bound_name, oracle_words
from mvbounds.lesson.frames import FO_OPTIMUM, Regions
from mvbounds.plots.canvas import (
    NEUTRAL,
    WRONG,
    Spec,
    axis,
    dotted_line,
    faded,
    figure,
    guide,
    legend_key,
    log_axis,
    rate_axis,
)
from mvbounds.plots.palette import COLOURS, label, series
from mvbounds.runs.methods.holdout import HOLDOUT
from mvbounds.text import percent
from mvbounds.theory.votes.pairs import Floats

_HEIGHT = 340
_EMPTY = faded(NEUTRAL, 0.18)
_CLASSES = {"#1FA39A": "circle", "#A070DC": "diamond"}
_SYMBOLS = {"uniform": "diamond", "fo": "square", "tnd": "circle", "best": "triangle-up"}


def mistakes_grid(wrong: NDArray[np.bool_]) -> go.Figure:
    """Voters × examples, above a strip with the vote's own mistakes between two classes."""
    examples = np.arange(1, wrong.shape[1] + 1)
    outvoted = wrong.mean(axis=0) >= 0.5
    gaps = {"xgap": 1, "ygap": 1 if len(wrong) <= 31 else 0}
    traces = [
        _cells(wrong, [_EMPTY, WRONG], x=examples, y=np.arange(1, len(wrong) + 1), **gaps),
        _cells(outvoted[None], [_EMPTY, WRONG], x=examples, y=["Vote"], yaxis="y2", xgap=1),
        legend_key("Wrong", WRONG),
        legend_key("Right", faded(NEUTRAL, 0.3)),
    ]
    x = axis(
        "Examples, hardest first",
        showgrid=False,
        anchor="y2",
        range=[0.5, len(examples) + 0.5],
    )
    y = axis(
        "Voters",
        showgrid=False,
        domain=[0.14, 1],
        showticklabels=False,
        range=[0.5, len(wrong) + 0.5],
    )
    return figure(traces, x, y, _HEIGHT, yaxis2=axis("", domain=[0, 0.09], showgrid=False))


def curves_over_step(histogram: pd.DataFrame, curves: pd.DataFrame) -> go.Figure:
    """The bars are scaled to the picture: only their shape matters."""
    chances = histogram["chance"]
    shares = {
        "type": "bar",
        "x": histogram["w"],
        "y": chances / chances.max() * 1.6,
        "customdata": chances,
        "name": "Examples",
        "marker": {"color": faded(NEUTRAL, 0.45)},
        "hovertemplate": "W ≈ %{x:.2f} on %{customdata:.2%} of examples<extra></extra>",
    }
    if len(histogram) < 6:
        shares["width"] = 0.05
    step = guide([0, 0.5, 0.5, 1], [0, 0, 1, 1], "Step, W ≥ ½", line={"color": WRONG, "width": 3})
    names = {"fo": "Line, FO", "tnd": "Parabola, TND", "c2": "Shifted"}
    lines = [series(i, curves["w"], curves[i], "lines", name=name) for i, name in names.items()]
    x = axis("W, the share of wrong voters", range=[-0.04, 1.04])
    y = axis("Height of the curve", range=[0, 2.05])
    return figure([shares, step, *lines], x, y, _HEIGHT - 30)


def ceilings(frame: pd.DataFrame) -> go.Figure:
    """A bar for the vote's error, and one for each upper limit on it."""
    names = {"test_error": "Vote's error", "step": "P(W ≥ ½)", "mtnd": "MTND", "tnd": "TND"}
    colours = COLOURS | {"step": WRONG}
    values = frame["value"].clip(upper=1)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "y": [names[i] for i in frame.index],
        "text": [
            oracle_words(v) if i in ("mtnd", "tnd") else percent(v) for i, v in values.items()
        ],
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
        "marker": {"color": [colours[i] for i in frame.index]},
    }
    x = rate_axis("Share of examples", range=[0, max(1.35 * values.max(), 0.01)], nticks=5)
    y = axis("", type="category", autorange="reversed", showgrid=False)
    return figure([bars], x, y, _HEIGHT - 60, showlegend=False)


def winner_map(frame: pd.DataFrame, points: pd.DataFrame, chosen: str, *, gain: bool) -> go.Figure:
    """Where FO and TND are tighter, with a point for each weighting and a ring on the chosen one.

    `gain` adds contours of how far the C-bound lies below both.
    """
    g, t = np.unique(frame["gibbs"]), np.unique(frame["tandem"])

    def grid(column: str) -> NDArray[np.float32]:
        return frame[column].to_numpy(np.float32).reshape(len(t), len(g))

    x_range, y_range = ([1.5 * v[0] - 0.5 * v[1], 1.5 * v[-1] - 0.5 * v[-2]] for v in (g, t))
    low, high = np.linspace(0, 0.5, 200), np.linspace(0.5, 1, 200)
    informative = [
        _band("FO wins", COLOURS["fo"], low, low / 2, low),
        _band("TND wins", COLOURS["tnd"], low, low**2, low / 2),
    ]
    traces = [
        *(informative if g[0] < 0.5 else []),
        *([_band("Both vacuous", NEUTRAL, high, high**2, high)] if g[-1] > 0.5 else []),
        _cells(grid("fo"), [faded(NEUTRAL, 0)] * 2, x=g, y=t, hoverinfo=None, hoverongaps=False)
        | {
            "customdata": np.dstack([grid(i) for i in ("fo", "tnd", "c2")]),
            "hovertemplate": "g = %{x:.2%}, t = %{y:.2%}<br>FO %{customdata[0]:.1%}<br>"
            "TND %{customdata[1]:.1%}<br>C-bound %{customdata[2]:.1%}<extra></extra>",
        },
    ]
    if gain:
        levels = {"coloring": "none", "start": 5, "end": 35, "size": 15, "showlabels": True}
        traces.append(
            {"type": "contour", "x": g, "y": t, "z": grid("gain") * 100, "contours": levels}
            | {"line": {"color": COLOURS["c2"], "width": 1.5}, "hoverinfo": "skip"}
            | {"showlegend": False}
        )
    move = points.loc[["uniform", "fo"]]
    traces.append(guide(move["gibbs"], move["tandem"], ""))
    for weighting, x, y in points[["gibbs", "tandem"]].itertuples():
        point = series(weighting, [x], [y], "markers", cliponaxis=False)
        point["marker"] |= {"symbol": _SYMBOLS.get(weighting, "star"), "size": 12}
        point["marker"]["line"] = {"color": "white", "width": 1}
        traces.append(point)
        if weighting == chosen:
            ring = point["marker"] | {"symbol": "circle-open", "size": 24, "line": {"width": 2}}
            traces.append(point | {"marker": ring, "showlegend": False, "hoverinfo": "skip"})
    note = {"text": "Impossible", "showarrow": False}
    return figure(
        traces,
        rate_axis("Gibbs loss g", range=x_range, showgrid=False, nticks=5),
        rate_axis("Tandem loss t", range=y_range, showgrid=False),
        _HEIGHT - 30 + 10 * len(points),
        annotations=[note | {"xref": "paper", "yref": "paper", "x": 0.01, "y": 1}],
    )


def bag_strips(scored: pd.DataFrame) -> go.Figure:
    """A strip of rows for each voter, and one for the rows that score them together."""
    cells = np.vstack([scored.T / 2, scored.all(axis=1)])
    rows, names = scored.index + 1, [*("Voter 1", "Voter 2")[: scored.shape[1]], "The pair"]
    traces = [
        _cells(cells, [_EMPTY, COLOURS["fo"], COLOURS["tnd"]], x=rows, y=names, xgap=1, ygap=14),
        legend_key("Scores a voter, for FO", COLOURS["fo"]),
        legend_key("Scores the pair, for TND", COLOURS["tnd"]),
        legend_key("Cannot score", faded(NEUTRAL, 0.3)),
    ]
    x = axis("Rows", showgrid=False, range=[0.5, len(rows) + 0.5])
    return figure(traces, x, axis("", type="category", autorange="reversed", showgrid=False), 280)


def price_of_data(frame: pd.DataFrame, rows: int, unit: str = "row") -> go.Figure:
    traces = []
    for i in ("fo", "tnd"):
        traces.append(series(i, frame.index, frame[i], "lines"))
        traces.append(guide(frame.index, frame[f"oracle_{i}"], f"Oracle {label(i)}", COLOURS[i]))
    x = log_axis(f"Training {unit}s", [100, 10_000, 1_000_000], range=[1.9, 6.4])
    return figure(traces, x, rate_axis("Bound"), _HEIGHT, shapes=[dotted_line(x=rows)])


def lambda_curve(frame: pd.DataFrame) -> go.Figure:
    best = frame.loc[frame["lambda_form"].idxmin()]
    traces = [
        series("fo", frame["lambda"], frame["lambda_form"], "lines", name="With the dial"),
        series("fo", [best["lambda"]], [best["lambda_form"]], "markers", name="Best λ"),
        guide(frame["lambda"], frame["kl_form"], "With no dial"),
    ]
    y = rate_axis("FO", range=[0, 3 * best["lambda_form"]])
    return figure(traces, log_axis("λ", [0.001, 0.01, 0.1, 1]), y, _HEIGHT)


def weight_path(frame: pd.DataFrame, position: int, start: str) -> go.Figure:
    """A panel, with a scale of its own, for each of FO, TND and the test error in the frame."""
    shown = [i for i in ("test_error", "tnd", "fo") if i in frame and frame[i].notna().any()]
    traces, panels, shapes = [], {}, [dotted_line(x=position)]
    for number, i in enumerate(shown, 1):
        line = series(i, frame.index, frame[i], "lines", yaxis=f"y{number}")
        here = series(i, [position], [frame.loc[position, i]], "markers", yaxis=f"y{number}")
        here["marker"]["size"] = 12
        traces += [line, here]
        low, high = frame[i].min(), frame[i].max()
        room = max(0.2 * (high - low), 0.02 * high, 1e-4)
        bottom, top = (number - 1) / len(shown), number / len(shown) - 0.06
        shapes.append(_shade(faded(COLOURS[i], 0.1), xref="paper", x0=0, x1=1, y0=bottom, y1=top))
        panels[f"yaxis{number}"] = rate_axis(
            label(i),
            domain=[bottom, top],
            range=[max(low - room, -room / 4), min(high + room, 1 + room / 4)],
            nticks=4,
            zeroline=False,
        )
    names = [f"{label(start)}<br>weights", "FO<br>weights", "Best<br>voter"]
    x = axis("", range=[-6, 108], tickvals=[0, FO_OPTIMUM, 100], ticktext=names, tickangle=0)
    return figure(
        traces, x, panels.pop("yaxis1"), _HEIGHT - 10, shapes=shapes, showlegend=False, **panels
    )


def decision_regions(regions: Regions, weighting: str, *, hidden: bool = False) -> go.Figure:
    """The examples over the vote's answers. With `hidden`, the examples alone."""
    grid, examples = regions.grid, regions.examples
    x1, x2 = np.unique(grid["x1"]), np.unique(grid["x2"])
    areas = grid[weighting].to_numpy().reshape(len(x2), len(x1))
    traces = [
        _cells(areas * 0, [_EMPTY] * 2, x=x1, y=x2)
        if hidden
        else _cells(areas, [faded(colour, 0.4) for colour in _CLASSES], x=x1, y=x2)
    ]
    for code, (colour, symbol) in enumerate(_CLASSES.items()):
        own = examples[examples["label"] == code]
        traces.append(
            {"type": "scatter", "x": own["x1"], "y": own["x2"], "mode": "markers"}
            | {"marker": {"color": colour, "symbol": symbol, "size": 4}, "hoverinfo": "skip"}
        )
    error = "?" if hidden else percent(regions.result.test_error(weighting) or 0)
    title = {"text": f"{label(weighting)} weights: test error {error}", "font": {"size": 14}}
    x, y = (axis("", visible=False, range=[values[0], values[-1]]) for values in (x1, x2))
    margin = {"l": 0, "r": 0, "t": 30, "b": 0}
    return figure(traces, x, y, 215, showlegend=False, title=title, margin=margin)


def promises(frame: pd.DataFrame) -> go.Figure:
    """A lane for each bound and a point for each draw. Broken promises are crosses left of zero."""
    # The hold-out bound takes the test error's grey, since its own blue is too close to TND's.
    colours = COLOURS | {HOLDOUT.id: NEUTRAL}
    bounds, draws = list(frame["bound"].unique()), frame["draw"].nunique()
    lane = frame["bound"].map(bounds.index) + 0.7 * (frame["draw"] / draws - 0.5)
    frame = frame.assign(slack=100 * (frame["value"] - frame["true_error"]), lane=lane)

    def points(rows: pd.DataFrame, marker: Spec, **more: Any) -> Spec:
        hover = "Bound %{customdata[0]:.1%}<br>True error %{customdata[1]:.1%}<extra></extra>"
        return (
            {"type": "scatter", "mode": "markers", "x": rows["slack"], "y": rows["lane"]}
            | {"marker": marker, "customdata": rows[["value", "true_error"]].to_numpy()}
            | {"hovertemplate": hover, **more}
        )

    kept, broken = frame[~frame["violated"]], frame[frame["violated"]]
    traces = [
        points(rows, {"color": colours[str(i)], "size": 6, "opacity": 0.8}, name=bound_name(str(i)))
        for i, rows in kept.groupby("bound", sort=False)
    ]
    traces.append(points(broken, {"color": WRONG, "symbol": "x", "size": 8}, name="Broken"))
    counts = frame.groupby("bound")["violated"].sum()
    names = [f"<b>{bound_name(i)}</b><br>{counts[i]} broken" for i in bounds]
    low, high = min(frame["slack"].min(), 0), max(frame["slack"].max(), 0)
    span = [min(1.1 * low, -0.3 * high), max(1.05 * high, -0.6 * low)]
    zone = _shade(faded(WRONG, 0.16), x0=span[0], x1=0, y0=0, y1=1)
    note = {"x": 0, "yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
    lanes = {"tickvals": list(range(len(bounds))), "ticktext": names, "showgrid": False}
    return figure(
        traces,
        axis("Bound − true error,<br>in percentage points", range=span, zeroline=False),
        axis("", range=[len(bounds) - 0.5, -0.5], zeroline=False, **lanes),
        _HEIGHT + 40,
        showlegend=False,
        shapes=[zone, dotted_line(x=0)],
        annotations=[
            note | {"text": "✕ Broken ", "xanchor": "right"},
            note | {"text": " ● Kept", "xanchor": "left"},
        ],
    )


def _shade(colour: str, **corners: Any) -> Spec:
    """A rectangle behind the traces, whose heights are shares of the figure's."""
    look = {"fillcolor": colour, "line": {"width": 0}, "layer": "below"}
    return {"type": "rect", "yref": "paper", **look, **corners}


def _band(name: str, colour: str, x: Floats, lower: Floats, upper: Floats) -> Spec:
    """The area between two curves."""
    outline = {"x": np.r_[x, x[::-1]], "y": np.r_[lower, upper[::-1]], "mode": "none"}
    look = {"fill": "toself", "fillcolor": faded(colour, 0.28), "hoverinfo": "skip"}
    return {"type": "scatter", "name": name, **outline, **look}


def _cells(values: NDArray[Any], colours: list[str], **more: Any) -> Spec:
    """A heatmap whose values, from 0 to 1, are evenly spaced categories."""
    scale = [[i / (len(colours) - 1), colour] for i, colour in enumerate(colours)]
    look = {"zmin": 0, "zmax": 1, "colorscale": scale, "showscale": False, "hoverinfo": "skip"}
    return {"type": "heatmap", "z": values.astype(np.float32), **look, **more}
