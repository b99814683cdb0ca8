"""The sidebar's values, by their link parameters, and the settings that they stand for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlencode

import numpy as np

from mvbounds.dashboard.state import sources
from mvbounds.datasets.catalog import DATASETS, SYNTHETIC_NOISE
from mvbounds.exceptions import InputError, choose
from mvbounds.runs.settings import Settings
from mvbounds.text import quoted
from mvbounds.training.kinds import VOTER_KINDS

DATA_LABELS = {name: entry.label for name, entry in DATASETS.items()} | sources.OWN_SOURCES
FEATURES = {"Default": None, "sqrt": "sqrt", "log2": "log2", "One": 1, "Half": 0.5, "All": "all"}

# Each parameter's label and default. Both are part of every shared link: keep them.
CONTROLS: dict[str, tuple[str, Any]] = {
    "data": ("Data set", "pendigits"),
    "rows": ("Rows", DATASETS["moons"].rows),
    "visits": ("Rows", DATASETS["patients"].rows),
    "groups": ("Keep each patient's rows together", True),
    "noise": ("Label noise", SYNTHETIC_NOISE),
    "voters": ("Ensemble size", 100),
    "kind": ("Kind of voter", "forest"),
    "delta": ("δ", 0.05),
    "seed": ("Seed", 0),
    "bag": ("Bag fraction", 1.0),
    "replace": ("Draw with replacement", True),
    "depth": ("Tree depth", None),
    "features": ("Features per split", "Default"),
    "test": ("Test share", 0.2),
    "validation": ("Validation share", 0.0),
    "labelled": ("Labelled share", 1.0),
    "prior": ("Prior", ""),
    "weighting": ("Weights", "tnd"),
    "tightest": ("Quote the lowest bound", False),
    "all": ("All bounds and weightings", False),
}
_FOR_VOTES = ("data", "delta", "prior", "weighting", "tightest", "all")


@dataclass(frozen=True)
class Choices:
    """The values, not yet checked, so that a page can show any error in its place."""

    values: Mapping[str, Any]

    def __getitem__(self, key: str) -> Any:
        value = self.values.get(key, CONTROLS[key][1])
        return round(value, 6) if isinstance(value, float) and key != "delta" else value

    @property
    def data(self) -> str:
        choose(DATA_LABELS, self["data"], "data set")
        return str(self["data"])

    @property
    def is_own(self) -> bool:
        """Whether the data set is a file that the visitor uploaded."""
        return self.data in (sources.TABLE, sources.VOTES)

    @property
    def show_all(self) -> bool:
        return bool(self["all"])

    @property
    def delta(self) -> float:
        return float(self["delta"])

    @property
    def splits_patients(self) -> bool:
        """Whether the visitor has asked for the mistake that the Patients set is there to show."""
        return self.applies("groups") and not self["groups"]

    @property
    def synthetic(self) -> dict[str, Any]:
        """The size, noise and groups of a synthetic set."""
        if not (entry := DATASETS.get(self.data)) or not entry.generate:
            return {}
        rows = self["visits" if entry.group_column else "rows"]
        groups = entry.group_column and (entry.group_column if self["groups"] else False)
        return {"groups": groups, "rows": rows, "noise": self["noise"]}

    @property
    def settings(self) -> Settings:
        return Settings(
            n_voters=self["voters"],
            kind=self["kind"],
            bag_fraction=self["bag"],
            replace=self["replace"],
            max_depth=self["depth"],
            max_features=choose(FEATURES, self["features"], "number of features"),
            test_share=self["test"],
            labelled_share=self["labelled"],
            seed=self["seed"],
            validation_share=self["validation"],
        )

    def prior(self, voters: int) -> tuple[float, ...] | None:
        """The typed shares, repeated over the voters."""
        try:
            typed = [float(word) for word in self["prior"].replace(",", " ").split()]
        except ValueError:
            raise InputError(
                "The prior must be numbers with commas between them, such as 2, 1."
            ) from None
        return tuple(np.resize(typed, voters).tolist()) if typed else None

    def applies(self, key: str) -> bool:
        """Whether this parameter means anything for the data set."""
        entry = DATASETS.get(self.data)
        is_synthetic = bool(entry and entry.generate)
        has_groups = bool(entry and entry.group_column)
        if key in ("rows", "noise"):
            return is_synthetic and (key == "noise" or not has_groups)
        if key in ("visits", "groups"):
            return has_groups
        return bool(entry) or self.data == sources.TABLE or key in _FOR_VOTES

    def shown(self, key: str) -> str:
        """A value as the sidebar words it."""
        value = self[key]
        if isinstance(value, bool):
            return "Yes" if value else "No"
        if key in ("data", "kind"):
            return DATA_LABELS[value] if key == "data" else VOTER_KINDS[value].label
        return {None: "Unlimited", "": "Uniform"}.get(value) or str(value)

    def to_text(self) -> str:
        """The data set and whatever differs from its default, as a query string."""
        kept = (key for key in self.values if key == "data" or self[key] != CONTROLS[key][1])
        return urlencode({key: self[key] for key in kept})

    @classmethod
    def from_text(cls, text: str) -> "Choices":
        values = {}
        for key, word in parse_qsl(text):
            default = choose(CONTROLS, key, "setting")[1]
            try:
                kind = int if default is None else type(default)
                values[key] = word.lower() == "true" if kind is bool else kind(word)
            except ValueError:
                raise InputError(f"{quoted(word)} is no value for {quoted(key)}.") from None
        return cls(values)
