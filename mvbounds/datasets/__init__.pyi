from .catalog import (
    DATASETS as DATASETS,
    SYNTHETIC_NOISE as SYNTHETIC_NOISE,
    Entry as Entry,
    label_of as label_of,
    load_dataset as load_dataset,
    new_groups as new_groups,
)
from .dataset import Dataset as Dataset
from .features import Encoder as Encoder, as_pandas as as_pandas
from .given_test import GivenTest as GivenTest, places_among as places_among
from .groups import (
    group_keys as group_keys,
    group_name as group_name,
    labels_in_row_order as labels_in_row_order,
    number_groups as number_groups,
    separate_groups as separate_groups,
)
from .identifiers import is_identifier as is_identifier, is_row_index as is_row_index
from .row_checks import row_warnings as row_warnings
from .sparse_rows import as_sparse as as_sparse, row_keys as row_keys, stack as stack
