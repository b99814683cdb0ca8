"""Starting up, in fresh processes, against `import pandas`."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.measure import Figure, ratio


def figures() -> Iterator[Figure]:
    pandas = partial(_python, "-c", "import pandas")
    yield ratio(
        "import mvbounds ÷ import pandas", partial(_python, "-c", "import mvbounds"), pandas, 1
    )
    yield ratio(
        "mvbounds --help ÷ import pandas", partial(_python, "-m", "mvbounds", "--help"), pandas, 1
    )


def _python(*arguments: str) -> None:
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
