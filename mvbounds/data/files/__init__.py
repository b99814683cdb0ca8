"""One module per file format. Each turns bytes into a `Sheet` of named columns."""
