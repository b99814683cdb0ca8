from .cells import Cells as Cells
from .columns import ColumnReader as ColumnReader
from .labels import (
    as_text as as_text,
    known_labels as known_labels,
    lookalike_notes as lookalike_notes,
    read_labels as read_labels,
    typed_classes as typed_classes,
)
