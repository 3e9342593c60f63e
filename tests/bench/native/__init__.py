"""The benchmarks of the command line."""
