"""Cases where the true error is known, on which tests and benchmarks hold the guarantees."""
