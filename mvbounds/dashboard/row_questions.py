"""Which warnings a visitor can settle on the Data page, and how the pages word them."""

from dataclasses import dataclass

from mvbounds.datasets.dataset import Dataset
from mvbounds.reporting.plain_warnings import without_keywords
from mvbounds.runs.given_test_ease import FAR_EASIER
from mvbounds.runs.result import Result


@dataclass(frozen=True)
class Question:
    """Do rows that share this column's value belong together? None stands for the whole row."""

    column: str | None
    is_about_test_rows: bool = False


def questions_of(data: Dataset, result: Result | None) -> dict[str, Question]:
    """For each warning that has an answer, its question."""
    found = {w: Question(column) for column, w in data.checks.dependence.items()}
    if data.test:
        found |= {w: Question(column, True) for w, column in data.test.suspects.items()}
    if result:
        found |= {w: Question(None, True) for w in result.warnings if w.startswith(FAR_EASIER)}
    if result and result.leak:
        found[result.leak.warning] = Question(result.leak.column)
    return found


def worded(warning: str, result: Result | None) -> str:
    """The warning without its remedies for Python and the command line."""
    if result and result.leak and warning == result.leak.warning:
        return result.leak.finding
    return without_keywords(warning)
