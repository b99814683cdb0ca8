"""Where the app and the bundled tables are, in a checkout and in an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
SAMPLE_DATA = SITE / "sample_data"

STORED_STUDY = SAMPLE_DATA / "study.csv"
STUDY_VARIABLE = "MVBOUNDS_STUDY"  # names a results file to open in place of the stored study
PLUGIN_VARIABLE = "MVBOUNDS_PLUGIN"  # names a Python file with the operator's own bounds
