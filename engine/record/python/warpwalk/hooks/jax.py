"""JAX: each array becomes an allocation, and each run of a compiled function an operator."""

from __future__ import annotations

import os
import sys
from typing import Any, Callable, Iterable

from .. import _text
from . import report

_ALLOCATOR = "XLA_PYTHON_CLIENT_ALLOCATOR"
_GRANULE = 2 << 20
_attempt = report.Attempt("JAX's functions, and the types of its arrays")


def _on_gpu(execute: Any) -> bool:
    return getattr(getattr(execute, "backend", None), "platform", "") in ("gpu", "cuda")


def _describe_mapping(array: Any, address: int, columns: int, name: str) -> None:
    """XLA may map whole granules for an array. Its rows then go on to their end, if they fit."""
    count = -(-array.nbytes // _GRANULE) * _GRANULE // array.dtype.itemsize
    if count != array.size:
        rows = columns > 1 and columns != array.size and count % columns == 0
        shape, strides = ((count // columns, columns), (columns, 1)) if rows else ((count,), (1,))
        report.describe([report.operand(address, array.dtype, shape, strides, _text(name)[-80:])])


def _operands(values: Iterable[Any], name: str) -> list[bytes]:
    operands = []
    for index, value in enumerate(values):
        value = getattr(value, "_base_array", value)  # of a random key
        for part in getattr(value, "_arrays", None) or ():
            if part.size and part.platform() in ("gpu", "cuda"):
                part.block_until_ready()  # or XLA would launch later, on a thread of its own
                order = part._pjrt_layout._xla_layout().minor_to_major()
                strides, stride = [0] * len(order), 1
                for axis in order:
                    strides[axis], stride = stride, stride * part.shape[axis]
                address = part.unsafe_buffer_pointer()
                columns = part.shape[order[0]] if order else 1
                _describe_mapping(part, address, columns, f"{name}{index}")
                operands.append(report.operand(address, part.dtype, part.shape, strides))
    return operands


def _execute(run: Callable[..., Any], self: Any, *args: object) -> Any:
    if not _on_gpu(self) or report.thread.aside:
        return run(self, *args)
    begun, results = False, ()
    with _attempt:
        if os.environ.get(_ALLOCATOR, "").lower() not in ("platform", "cuda_async"):
            report.note_once(_ALLOCATOR, f"JAX's arrays lie unknown in a pool: unset {_ALLOCATOR}.")
        report.begin(_text(self.name), report.here(), _operands(args, f"{self.name}.in"))
        begun = True
    try:
        results = run(self, *args)
        return results
    finally:
        if begun:
            outputs: list[bytes] = []
            with _attempt:
                outputs = _operands(results, f"{self.name}.out")
            report.end(outputs)


def _in_python(
    shortcut: Callable[..., Any], executable: Any, *args: object, **kwargs: object
) -> Any:
    """Later calls would go from C++ straight to the same compiled code, unseen."""
    on_gpu = _on_gpu(getattr(executable, "unsafe_call", None))
    return None if on_gpu else shortcut(executable, *args, **kwargs)


def hook(_: object) -> None:
    os.environ.setdefault(_ALLOCATOR, "platform")
    with _attempt:
        pxla = sys.modules["jax._src.interpreters.pxla"]
        report.wrap(pxla.ExecuteReplicated, "__call__", _execute)
        report.wrap(pxla.MeshExecutable, "create_cpp_call", _in_python)
        report.wrap(sys.modules["jax._src.pjit"], "_get_fastpath_data", _in_python)
    with report.Attempt("which launches are an autotuner's trials"):
        report.wrap(sys.modules["jax._src.compiler"], "backend_compile_and_load", report.call_aside)
