"""What a visitor asks of a study. It can be written as text, so that a link can carry it."""

from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

from mvbounds.dashboard.state import sources
from mvbounds.dashboard.state.choices import Choices
from mvbounds.dashboard.state.plugin import own_bounds
from mvbounds.dashboard.state.sources import ChosenData
from mvbounds.datasets.catalog import DATASETS
from mvbounds.exceptions import InputError, choose
from mvbounds.studies.plan import Plan

MOST_REPEATS = 200
LABELS = {name: entry.label for name, entry in DATASETS.items()}
LABELS[sources.TABLE] = sources.OWN_SOURCES[sources.TABLE]


@dataclass(frozen=True)
class Order:
    """The sidebar's choices and the study's own controls."""

    choices: Choices
    names: list[str]
    repeats: int
    cross_fit: bool

    @property
    def is_private(self) -> bool:
        return sources.TABLE in self.names

    def plan(self) -> Plan:
        settings = self.choices.settings
        prior = self.choices.prior(settings.n_voters)
        return Plan(settings, self.choices.delta, self.cross_fit, prior, own_bounds())

    def load(self) -> list[ChosenData]:
        return [self._load(name) for name in self.names]

    def _load(self, name: str) -> ChosenData:
        """The sidebar's rows and label noise apply to every synthetic set."""
        if name == sources.TABLE:
            return sources.uploaded_table()
        options = self.choices.synthetic if DATASETS[name].generate else {}
        if not DATASETS[name].group_column:
            options.pop("groups", None)
        return sources.bundled(name, **options)

    def to_text(self) -> str:
        own = {"sets": " ".join(self.names), "repeats": self.repeats}
        if self.cross_fit:
            own["cross_fit"] = True
        return f"{urlencode(own)}&{self.choices.to_text()}"

    @classmethod
    def from_text(cls, text: str) -> "Order":
        words = dict(parse_qsl(text))
        names = list(dict.fromkeys(words.pop("sets", "").split()))
        repeats = words.pop("repeats", "")
        for name in names:
            choose(LABELS, name, "data set")
        if not names or repeats not in map(str, range(1, MOST_REPEATS + 1)):
            raise InputError(f"A study needs a data set, and 1 to {MOST_REPEATS} repeats.")
        cross_fit = words.pop("cross_fit", "").lower() == "true"
        return cls(Choices.from_text(urlencode(words)), names, int(repeats), cross_fit)
