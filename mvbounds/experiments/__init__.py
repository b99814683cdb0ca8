"""One run, sweeps, studies and the lesson’s experiments: tidy frames out."""
