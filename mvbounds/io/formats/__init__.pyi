from .content import (
    PathOrFile as PathOrFile,
    as_utf8 as as_utf8,
    name_of as name_of,
    read_bytes as read_bytes,
)
from .delimited import records_as_written as records_as_written
from .detection import (
    ARRAYS as ARRAYS,
    idle_options as idle_options,
    kind_of as kind_of,
    read_sheet as read_sheet,
    refuse_idle as refuse_idle,
)
from .sheet import (
    Placement as Placement,
    ReadOptions as ReadOptions,
    Sheet as Sheet,
    is_text as is_text,
    numbered_names as numbered_names,
)
from .tokens import (
    DATE as DATE,
    LABEL_NAMES as LABEL_NAMES,
    MISSING as MISSING,
    MISSING_AMONG_NUMBERS as MISSING_AMONG_NUMBERS,
    NO_NUMBER as NO_NUMBER,
    TOTAL as TOTAL,
    UNIT as UNIT,
    is_missing as is_missing,
    is_quantity as is_quantity,
    is_total as is_total,
)
from .workbook import cell_text as cell_text, styled_rows as styled_rows
