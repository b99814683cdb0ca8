"""`python -m mvbounds` is the `mvbounds` command."""

import sys

from mvbounds.cli.commands import main

if __name__ == "__main__":
    sys.exit(main())
