"""Runs in worker processes: source text to numba IR, to LLVM bitcode, to object files."""
