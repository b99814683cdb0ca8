"""The `mvbounds` command."""

from mvbounds.cli.commands import main

__all__ = ["main"]
