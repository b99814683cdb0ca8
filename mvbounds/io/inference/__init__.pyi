from .cells import Cells as Cells
from .columns import ColumnReader as ColumnReader
from .labels import (
    as_text as as_text,
    lookalike_notes as lookalike_notes,
    read_labels as read_labels,
    typed_classes as typed_classes,
)
