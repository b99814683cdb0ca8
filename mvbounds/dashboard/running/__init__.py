"""How heavy work gets done: the limits, the pool of jobs and the cache."""
