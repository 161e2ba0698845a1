"""The arithmetic under both models: compiled kernels, threads and the optimiser."""
