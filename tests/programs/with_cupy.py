"""A CuPy script for the tests to record."""

import cupy

squares = cupy.arange(1000, dtype=cupy.float32) ** 2
print(float(squares[999]), float(squares.max()))
