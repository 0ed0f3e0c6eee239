"""The shared step as a JAX operation."""
