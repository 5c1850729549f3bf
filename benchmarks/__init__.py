"""Measurements. Each module with a `main(shared)` is one benchmark; `make bench` runs them all."""
