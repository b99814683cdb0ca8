"""`ColumnUse`: what a model looks at. It is a description, and no guarantee depends on it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class ColumnUse:
    """The columns that a model reads, and how much worse it ranks cases without each."""

    names: tuple[str, ...]
    texts: tuple[str, ...] = ()  # those among them whose words the model's vocabulary holds
    giveaways: tuple[str, ...] = ()  # those that nearly give the label on their own
    rows: int = 0  # on which columns were shuffled, or 0 if none was
    # How often a case of a class gets a higher score for it than a case of another class does.
    ranking: float = 0.5
    losses: dict[str, float] = field(default_factory=dict)  # of that, by each column that was tried
