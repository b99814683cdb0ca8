"""The sentences that travel with a result. They read only `checks/` and `theory/`."""
