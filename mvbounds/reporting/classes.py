"""A certificate class by class, and the rows that a target would take, in tables and words."""

import pandas as pd

from mvbounds import text
from mvbounds.reporting.statements.guarantees import measured_on
from mvbounds.reporting.statements.outlook import counted_unit, outlook
from mvbounds.text import at_most, bound_words, counted, percent, quoted
from mvbounds.theory.proofs.base import Proof
from mvbounds.theory.proofs.decision import DecisionProof


def per_class_table(proof: Proof) -> pd.DataFrame:
    """One row of text per class."""
    frame = proof.per_class()
    return pd.DataFrame(
        {
            "Class": frame["class"].map(text.shortened),
            f"{proof.scope.unit.capitalize()}s": frame["rows"].map("{:,}".format),
            "Missed": ["–" if pd.isna(share) else percent(share) for share in frame["missed"]],
            "Limit": frame["bound"].map(bound_words),
        }
    )


def confusion_table(proof: Proof) -> pd.DataFrame:
    """The confusion matrix, with the true classes as its first column."""
    counts = proof.confusion().rename(index=str, columns=str)
    counts = counts.rename_axis(index="True \\ predicted", columns=None)
    return counts.reset_index(allow_duplicates=True)


def per_class_caption(proof: Proof) -> str:
    counted_on = f"The missed shares are counted on {measured_on(proof)}."
    if proof.scope.withheld:
        return f"The limits are withheld. {counted_on} New cases may be missed more often."
    frame = proof.per_class()
    measured, worst = frame.dropna(subset="missed"), ""
    if len(measured) and measured["missed"].max() > 0:
        row = measured.astype(object).loc[measured["missed"].idxmax()]  # or class 1 turns 1.0
        limit = f"of at most {at_most(row['bound'])}" if row["bound"] < 1 else "that is vacuous"
        worst = f"{quoted(row['class'])} is missed most often: {percent(row['missed'])}, with a "
        worst += f"limit {limit}. "
    start = "The" if proof.is_proved else "If your own bound is right, the"
    return (
        f"{worst}{start} limits hold for all classes at once, with "
        f"{text.confidence(proof.delta)} confidence. {counted_on}"
    )


def rows_advice(proof: Proof, target: float) -> str:
    """What it would take to guarantee the target."""
    if proof.scope.withheld:
        return "Settle the warning first, since it withholds the guarantee on a table of any size."
    aim = percent(target)
    if (proof.guarantee.value or 0) <= target:
        rows = counted(proof.n_rows, counted_unit(proof))
        return f"The guarantee already meets {aim}, on {rows}."
    if isinstance(proof, DecisionProof) and proof.limits.min() <= target:
        return f"Set {aim} as the rule's target. Another threshold already meets it."
    return outlook(proof, target)
