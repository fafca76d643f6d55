"""Compiling with numba, vector operations, and the array idioms that kernels rely on."""
