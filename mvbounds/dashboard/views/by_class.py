"""The section of a page that takes a certificate class by class."""

from mvbounds.certificates.kinds import Certificate
from mvbounds.dashboard.views.tables import show_table
from mvbounds.dashboard.views.widgets import chart
from mvbounds.plots.classes import class_limits, confusion_heatmap
from mvbounds.reporting.classes import confusion_table, per_class_caption, per_class_table
from mvbounds.reporting.statements.guarantees import measured_on


def show(certificate: Certificate) -> None:
    """Each class's missed share and its limit, then the confusion matrix."""
    classes, confusion = certificate.per_class(), certificate.confusion()
    chart(
        "Class by class",
        class_limits(classes),
        per_class_caption(certificate),
        classes,
        terms=("Limit by class",),
    )
    show_table(per_class_table(certificate))
    chart(
        "Confusion matrix",
        confusion_heatmap(confusion),
        f"Each true class by the class that was predicted, counted on {measured_on(certificate)}.",
        lambda: confusion_table(certificate),
    )
