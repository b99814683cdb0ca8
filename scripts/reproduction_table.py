"""Print the tables of docs/reproduction.md from the stored study."""

import mvbounds
from mvbounds.datasets.catalog import label_of
from mvbounds.paths import STORED_STUDY
from mvbounds.plots.palette import label
from mvbounds.reporting.study_frames import comparison_frame, guarantees_frame


def markdown() -> str:
    study = mvbounds.read_study(STORED_STUDY)
    crossed = guarantees_frame(study).query("weighting == 'cross_fit'")
    lines = [
        "| Data | Vote | Test error | Published | FO | Published | TND | Published | Cross-fit bound |",  # noqa: E501
        "|---" * 9 + "|",
    ]
    for name, rows in comparison_frame(study).groupby("dataset"):
        digits = 5 if name == "shuttle" else 4
        for weighting, three in rows.groupby("weighting", sort=False):
            cells = [f"{x:.{digits}f}" for x in three[["mean", "published"]].to_numpy().ravel()]
            lines.append(f"| {label_of(name)} | {label(weighting)} | {' | '.join(cells)} | |")
        error, bound = (f"{x:.{digits}f}" for x in crossed[crossed["dataset"] == name]["mean"])
        lines.append(f"| {label_of(name)} | **Cross-fit** | {error} | | | | | | **{bound}** |")
    return "\n".join(lines)


def beyond_the_paper() -> str:
    """MTND at its own weights, beside TND at its own and the test error of uniform ones."""
    study = mvbounds.read_study(STORED_STUDY)
    means = study.groupby(["dataset", "weighting"])[["test_error", "guarantee"]].mean()
    cells = [("tnd", "guarantee"), ("mtnd", "guarantee")]
    cells += [("uniform", "test_error"), ("mtnd", "test_error")]
    lines = [
        "| Data | TND | MTND | Test error, uniform weights | Test error, MTND weights |",
        "|---" * 5 + "|",
    ]
    for name in means.index.unique("dataset"):
        digits = 5 if name == "shuttle" else 4
        figures = (f"{means[column][name, weighting]:.{digits}f}" for weighting, column in cells)
        lines.append(f"| {label_of(name)} | {' | '.join(figures)} |")
    return "\n".join(lines)


if __name__ == "__main__":
    print(markdown(), beyond_the_paper(), sep="\n\n")
