"""Tests of what a guarantee assumes. Each returns findings, and each finding has a consequence."""
