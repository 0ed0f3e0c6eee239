"""The step that every environment runs. `stepper` drives it from Python, and `envs/xla` from JAX."""
