"""Loopback publishers and a real installation, for the tests and the benchmarks."""
