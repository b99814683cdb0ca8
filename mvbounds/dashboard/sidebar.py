"""The one sidebar. Its keys, labels and defaults are part of every shared link: keep them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from mvbounds.dashboard import sources, uploads
from mvbounds.dashboard.glossary import GLOSSARY, explain
from mvbounds.datasets import DATASETS, SYNTHETIC_NOISE, Entry
from mvbounds.ensembles import VOTER_KINDS
from mvbounds.exceptions import InputError
from mvbounds.runs import Settings
from mvbounds.theory import BOUNDS, MAIN_BOUNDS

IN_URL: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}

_DATA = {name: entry.label for name, entry in DATASETS.items()} | sources.OWN_SOURCES
_OTHER_BOUNDS = ", ".join(rule.label for i, rule in BOUNDS.items() if i not in MAIN_BOUNDS)
_FEATURES = {"Default": None, "sqrt": "sqrt", "log2": "log2", "One": 1, "Half": 0.5, "All": "all"}


@dataclass(frozen=True)
class Choices:
    """The sidebar's values, not yet checked, so that a page can show any error in its place."""

    data: str
    synthetic: dict[str, Any]
    training: dict[str, Any]
    delta: float
    show_all: bool
    prior_pattern: str = ""

    @property
    def settings(self) -> Settings:
        return Settings(**self.training)

    def prior(self, voters: int) -> tuple[float, ...] | None:
        """The typed shares, repeated over the voters."""
        try:
            shares = [float(word) for word in self.prior_pattern.replace(",", " ").split()]
        except ValueError:
            raise InputError(
                "The prior must be numbers with commas between them, such as 2, 1."
            ) from None
        return tuple(np.resize(shares, voters).tolist()) if shares else None


def draw() -> Choices:
    with st.sidebar:
        data = st.selectbox("Data set", _DATA, format_func=_DATA.__getitem__, key="data", **IN_URL)
        entry, is_votes = DATASETS.get(data), data in (sources.VOTES, *sources.EXAMPLES)
        if entry:
            st.caption(entry.summary)
        elif is_votes:
            st.caption("These voters are already trained, so only δ and the prior apply.")
        synthetic = _synthetic(entry) if entry and entry.generate else {}
        training = _ensemble(is_votes)
        show_all = st.toggle(
            "All bounds and weightings",
            key="all",
            help=f"Adds {_OTHER_BOUNDS}, and more weightings.",
            **IN_URL,
        )
        with st.expander("More settings", icon=":material/tune:"):
            delta = st.number_input(
                "δ", value=0.05, step=0.01, format="%g", key="delta", help=GLOSSARY["δ"], **IN_URL
            )
            has_test = data == sources.TABLE and uploads.kept("test_rows") is not None
            training |= _details(is_votes, has_test)
            prior = st.text_input(
                "Prior",
                key="prior",
                max_chars=200,
                placeholder="Uniform",
                help=explain("Prior"),
                **IN_URL,
            )
            st.selectbox(
                "Charts download as",
                ("PNG", "SVG"),
                key="image",
                help="The camera at the top right of each chart saves it.",
                persist_state="session",
            )
    return Choices(data, synthetic, training, delta, show_all, prior)


def _synthetic(entry: Entry) -> dict[str, Any]:
    together = entry.group_column and st.toggle(
        "Keep each patient's rows together", key="groups", help=explain("Groups"), **IN_URL
    )
    # A control keeps its value across data sets, so another default needs another key.
    size = "visits" if entry.group_column else "rows"
    flipped = "The chance that a label is flipped. At 0.5 the labels are pure noise."
    return {
        "groups": entry.group_column if together else None,
        "rows": st.number_input("Rows", 10, 1_000_000, entry.rows, 1000, key=size, **IN_URL),
        "noise": st.slider(
            "Label noise", 0.0, 0.5, SYNTHETIC_NOISE, key="noise", help=flipped, **IN_URL
        ),
    }


def _ensemble(disabled: bool) -> dict[str, Any]:
    shared = {"disabled": disabled, **IN_URL}
    kinds = "\n\n".join(f"**{kind.label}.** {kind.summary}" for kind in VOTER_KINDS.values())
    return {
        "n_voters": st.slider(
            "Ensemble size", 1, 1000, 100, key="voters", help=explain("Voter"), **shared
        ),
        "kind": st.selectbox(
            "Kind of voter",
            VOTER_KINDS,
            format_func=lambda kind: VOTER_KINDS[kind].label,
            key="kind",
            help=kinds,
            **shared,
        ),
    }


def _details(disabled: bool, has_test: bool) -> dict[str, Any]:
    shared = {"disabled": disabled, **IN_URL}
    seed = st.number_input(
        "Seed", 0, 2**31, 0, key="seed", help="Decides the split and the voters.", **shared
    )
    bag = st.slider(
        "Bag fraction", 0.05, 1.0, 1.0, 0.05, key="bag", help=explain("Bag", "Out-of-bag"), **shared
    )
    replace = st.toggle(
        "Draw with replacement",
        True,
        key="replace",
        help="Without it, the bag fraction must be below 1, unless there is a validation share.",
        **shared,
    )
    depth = st.number_input(
        "Tree depth", 1, 200, None, placeholder="Unlimited", key="depth", **shared
    )
    features = st.selectbox(
        "Features per split",
        _FEATURES,
        key="features",
        help="By default √d, or all for bagged trees.",
        **shared,
    )
    test = st.slider(
        "Test share",
        0.0,
        0.5,
        0.2,
        0.05,
        key="test",
        help=explain("Test error"),
        disabled=disabled or has_test,
        **IN_URL,
    )
    validation = st.slider(
        "Validation share",
        0.0,
        0.9,
        0.0,
        key="validation",
        help=explain("Validation set"),
        **shared,
    )
    labelled = st.slider(
        "Labelled share",
        0.01,
        1.0,
        1.0,
        key="labelled",
        help="The other training rows lose their labels. Only DIS, for two classes, can use them.",
        **shared,
    )
    return {
        "seed": seed,
        "bag_fraction": round(bag, 6),
        "replace": replace,
        "max_depth": depth,
        "max_features": _FEATURES[features],
        "test_share": round(test, 6),
        "validation_share": round(validation, 6),
        "labelled_share": round(labelled, 6),
    }
