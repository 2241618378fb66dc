"""A JAX script for the tests to record. XLA times several kernels for its product."""

import os

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

import jax  # noqa: E402


def square(x: jax.Array) -> jax.Array:
    return x * x


ones = jax.numpy.ones((64, 64))
squares = jax.jit(square)(jax.numpy.arange(1000.0))
print(float((ones @ ones).sum()), float(squares.max()))
