"""The lesson's pictures."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import NDArray

from mvbounds.lesson.frames import FO_OPTIMUM, Regions
from mvbounds.plots import (
    COLOURS,
    NEUTRAL,
    PARTS,
    WRONG,
    Spec,
    axis,
    faded,
    figure,
    guide,
    label,
    log_axis,
    rate_axis,
    rule,
    series,
)
from mvbounds.text import percent
from mvbounds.theory import Evidence

_HEIGHT = 340
_EMPTY = faded(NEUTRAL, 0.18)


def mistakes_grid(wrong: NDArray[np.bool_]) -> go.Figure:
    """Voters × examples, above a strip with the vote's own mistakes."""
    examples = np.arange(1, wrong.shape[1] + 1)
    outvoted = wrong.mean(axis=0) >= 0.5
    gaps = {"xgap": 1, "ygap": 1 if len(wrong) <= 31 else 0}
    traces = [
        _cells(wrong, [_EMPTY, WRONG], x=examples, y=np.arange(1, len(wrong) + 1), **gaps),
        _cells(outvoted[None], [_EMPTY, WRONG], x=examples, y=["Vote"], yaxis="y2", xgap=1),
        _key("Wrong", WRONG),
        _key("Right", faded(NEUTRAL, 0.3)),
    ]
    x = axis(
        "Typical examples, hardest first",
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
        "name": "Share of examples",
        "marker": {"color": faded(NEUTRAL, 0.45)},
        "hovertemplate": "W ≈ %{x:.2f} on %{customdata:.2%} of examples<extra></extra>",
    }
    if len(histogram) < 6:
        shares["width"] = 0.05
    step = guide(
        [0, 0.5, 0.5, 1], [0, 0, 1, 1], "Step: the vote errs", line={"color": WRONG, "width": 3}
    )
    names = {"fo": "Line (FO)", "tnd": "Parabola (TND)", "c2": "Shifted (C-bound)"}
    lines = [series(i, curves["w"], curves[i], "lines", name=name) for i, name in names.items()]
    x = axis("W, the weight on the wrong voters", range=[-0.04, 1.04])
    return figure(
        [shares, step, *lines], x, axis("Height of the curve", range=[0, 2.05]), _HEIGHT + 20
    )


def winner_map(frame: pd.DataFrame, moments: Evidence) -> go.Figure:
    """The tighter of FO and TND as colour, and the C-bound's gain over it as contours."""
    g, t = np.unique(frame["gibbs"]), np.unique(frame["tandem"])

    def grid(values: Any) -> NDArray[np.float32]:
        return np.asarray(values, np.float32).reshape(len(t), len(g))

    hover = (
        "g = %{x:.1%}, t = %{y:.1%}<br>FO %{customdata[0]:.1%}<br>TND %{customdata[1]:.1%}"
        "<br>C-bound %{customdata[2]:.1%}<extra></extra>"
    )
    winner = grid((frame["tnd"] < frame["fo"]).astype(float).where(frame["fo"].notna()))
    figures: Spec = {"customdata": np.dstack([grid(frame[i]) for i in ("fo", "tnd", "c2")])}
    figures |= {"hoverinfo": None, "hovertemplate": hover, "hoverongaps": False}
    gain = {
        "type": "contour",
        "x": g,
        "y": t,
        "z": grid(frame["gain"] * 100),
        "contours": {"coloring": "none", "start": 5, "end": 35, "size": 15, "showlabels": True},
        "line": {"color": COLOURS["c2"], "width": 1.5},
        "name": "C-bound's gain, in points",
        "hoverinfo": "skip",
    }
    traces = [
        _cells(winner, [faded(COLOURS["fo"], 0.45), faded(COLOURS["tnd"], 0.45)], x=g, y=t)
        | figures,
        _key("FO is tighter", COLOURS["fo"]),
        _key("TND is tighter", COLOURS["tnd"]),
        gain,
    ]
    if moments.pair_rows:
        star = {
            "color": WRONG,
            "size": 16,
            "symbol": "star",
            "line": {"color": "white", "width": 1},
        }
        point = {"x": [moments.gibbs], "y": [moments.tandem], "mode": "markers", "marker": star}
        traces.append({"type": "scatter", "name": "Your ensemble", "cliponaxis": False, **point})
    notes = [(0.1, 0.25, "Impossible: t > g"), (0.4, 0.03, "Impossible: t < g²")]
    return figure(
        traces,
        rate_axis("Gibbs loss g", range=[0, max(0.5, moments.gibbs * 1.05)], showgrid=False),
        rate_axis("Tandem loss t", range=[0, max(0.3, moments.tandem * 1.05)], showgrid=False),
        _HEIGHT + 40,
        annotations=[{"x": x, "y": y, "text": text, "showarrow": False} for x, y, text in notes],
    )


def bag_strips(out_of_bag: NDArray[np.bool_]) -> go.Figure:
    shared = out_of_bag.all(axis=0)
    cells = np.vstack([out_of_bag / 2, shared])
    rows = np.arange(1, cells.shape[1] + 1)
    colours = [_EMPTY, COLOURS["fo"], COLOURS["tnd"]]
    traces = [
        _cells(cells, colours, x=rows, y=["Voter 1", "Voter 2", "The pair"], xgap=1, ygap=14),
        _key("Out-of-bag: FO uses these", COLOURS["fo"]),
        _key("Shared: TND uses these", COLOURS["tnd"]),
        _key("Trained on", faded(NEUTRAL, 0.3)),
    ]
    x = axis("Training rows", showgrid=False, range=[0.5, len(rows) + 0.5])
    return figure(
        traces, x, axis("Scored", type="category", autorange="reversed", showgrid=False), 280
    )


def price_of_data(frame: pd.DataFrame, rows: int) -> go.Figure:
    traces = []
    for i in ("fo", "tnd"):
        traces.append(series(i, frame["rows"], frame[i], "lines"))
        traces.append(guide(frame["rows"], frame[f"oracle_{i}"], f"Oracle {label(i)}", COLOURS[i]))
    x = log_axis("Training rows", [10**power for power in range(2, 7)])
    return figure(traces, x, rate_axis("Bound"), _HEIGHT - 40, shapes=[rule(x=rows)])


def lambda_curve(frame: pd.DataFrame) -> go.Figure:
    best = frame.loc[frame["lambda_form"].idxmin()]
    traces = [
        series("fo", frame["lambda"], frame["lambda_form"], "lines", name="FO, λ form"),
        series("fo", [best["lambda"]], [best["lambda_form"]], "markers", name="Its minimum"),
        guide(frame["lambda"], frame["kl_form"], "FO, kl form"),
    ]
    y = rate_axis("Bound", range=[0, 3 * best["lambda_form"]])
    return figure(traces, log_axis("λ", [0.001, 0.01, 0.1, 1]), y, _HEIGHT - 40)


def weight_path(frame: pd.DataFrame, position: int) -> go.Figure:
    """FO moves little, so it has a panel and a scale of its own."""
    traces = []
    for i in (i for i in ("fo", "tnd", "test_error") if frame[i].notna().any()):
        panel = "y2" if i == "fo" else "y"
        here = series(
            i, [position], [frame.loc[position, i]], "markers", showlegend=False, yaxis=panel
        )
        here["marker"]["size"] = 12
        traces += [series(i, frame.index, frame[i], "lines", yaxis=panel), here]
    ticks = {"tickvals": [0, FO_OPTIMUM, 100], "ticktext": ["Uniform", "FO optimum", "One voter"]}
    x, y = axis("Weights", range=[-4, 104], **ticks), rate_axis("Error rate", domain=[0, 0.6])
    magnified = rate_axis("FO, zoomed", domain=[0.7, 1], rangemode="normal", nticks=4)
    return figure(traces, x, y, _HEIGHT + 20, shapes=[rule(x=position)], yaxis2=magnified)


def decision_regions(regions: Regions, weighting: str) -> go.Figure:
    grid, examples = regions.grid, regions.examples
    x1, x2 = np.unique(grid["x1"]), np.unique(grid["x2"])
    colours = [PARTS["empirical"], WRONG]
    areas = grid[weighting].to_numpy().reshape(len(x2), len(x1))
    marker = {"color": [colours[c] for c in examples["label"]], "size": 3}
    traces = [
        _cells(areas, [faded(colour, 0.35) for colour in colours], x=x1, y=x2),
        {"type": "scatter", "x": examples["x1"], "y": examples["x2"], "mode": "markers"}
        | {"marker": marker, "hoverinfo": "skip"},
    ]
    error = percent(regions.result.test_error(weighting) or 0)
    title = {"text": f"{label(weighting)} weights: test error {error}", "font": {"size": 14}}
    x, y = (
        axis(n, showgrid=False, zeroline=False, range=[v[0], v[-1]])
        for n, v in (("x₁", x1), ("x₂", x2))
    )
    margin = {"l": 10, "r": 10, "t": 35, "b": 10}
    return figure(traces, x, y, 270, showlegend=False, title=title, margin=margin)


def _cells(values: NDArray[Any], colours: list[str], **more: Any) -> Spec:
    """A heatmap whose values, from 0 to 1, are evenly spaced categories."""
    scale = [[i / (len(colours) - 1), colour] for i, colour in enumerate(colours)]
    look = {"zmin": 0, "zmax": 1, "colorscale": scale, "showscale": False, "hoverinfo": "skip"}
    return {"type": "heatmap", "z": values.astype(np.float32), **look, **more}


def _key(name: str, colour: str) -> Spec:
    """A legend entry for a heatmap's colour."""
    marker = {"color": colour, "symbol": "square", "size": 12}
    return {
        "type": "scatter",
        "x": [None],
        "y": [None],
        "mode": "markers",
        "name": name,
        "marker": marker,
    }
