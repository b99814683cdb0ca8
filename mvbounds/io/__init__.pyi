from .column_layout import ColumnLayout as ColumnLayout, identifiers as identifiers
from .extending import with_columns as with_columns
from .formats import (
    TOTAL as TOTAL,
    PathOrFile as PathOrFile,
    ReadOptions as ReadOptions,
    Sheet as Sheet,
    idle_options as idle_options,
    kind_of as kind_of,
    name_of as name_of,
    read_bytes as read_bytes,
    read_sheet as read_sheet,
    refuse_idle as refuse_idle,
)
from .inference import Cells as Cells, as_text as as_text, known_labels as known_labels
from .label_choice import guess_target as guess_target, likelier_targets as likelier_targets
from .network_outputs import is_arrays as is_arrays
from .tables import (
    find_column as find_column,
    labelled_rows as labelled_rows,
    read_rows as read_rows,
    read_table as read_table,
    settle_equal_rows as settle_equal_rows,
    to_dataset as to_dataset,
)
from .votes_tables import (
    read_votes as read_votes,
    to_votes as to_votes,
    unlabelled_note as unlabelled_note,
    votes_csv as votes_csv,
    votes_sheet as votes_sheet,
    write_votes as write_votes,
)
from .writing import to_csv as to_csv, unguard as unguard, write_atomically as write_atomically
