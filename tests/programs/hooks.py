"""Uses stand-ins for the GPU libraries, which it first writes to FOLDER: hooks.py SCENE FOLDER"""

from __future__ import annotations

import ctypes
import importlib
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

TRITON = """
class CudaLauncher:
    def __init__(self, source, metadata): pass
    def __call__(self, x, *rest): return 1 // x
"""
AUTOTUNER = """
class Autotuner:
    def _bench(self, function): return function()
"""
CUPY = """
import types, numpy, threading
local = threading.local()
class MemoryHook:
    def __enter__(self): local.hook = self
cuda = types.SimpleNamespace(MemoryHook=MemoryHook)
class ndarray:
    data = dtype = None
    def __new__(cls, like, address, _no_init=False):
        self = object.__new__(cls)
        if not _no_init: self.fill(like, address)
        return self
    def fill(self, like, address):
        self.dtype, self.shape, self.size = like.dtype, like.shape, like.size
        self.strides = like.strides
        local.hook.malloc_postprocess(mem_ptr=address, size=like.nbytes, mem_size=512)
        self.data = types.SimpleNamespace(ptr=address)
    def __del__(self): local.hook.free_preprocess(mem_ptr=self.data.ptr)
def made_within(like, address):
    array = ndarray.__new__(ndarray, like, address, _no_init=True)
    array.fill(like, address)
    return array
"""
PXLA = """
import types
class ExecuteReplicated:
    name = "jit(f)"
    def __init__(self, platform): self.backend = types.SimpleNamespace(platform=platform)
    def __call__(self, x, y): return [y]
class MeshExecutable:
    def __init__(self, platform): self.unsafe_call = ExecuteReplicated(platform)
    def create_cpp_call(self): return "fast"
"""
TORCH = """
import types
started = []
cuda = types.SimpleNamespace(_lazy_call=started.append, get_allocator_backend=lambda: "native")
"""
TRACE_ENTRY = """struct TraceEntry { enum Action { ALLOC, // a comment
  FREE_REQUESTED, OOM }; TraceEntry() {} Action action_; c10::DeviceIndex device_; size_t addr_;
  std::shared_ptr<Context> context_; void* stream_{}; %s size_t size_; MempoolId_t mempool_; };"""

folder = Path(sys.argv[2]) / sys.argv[1]
sys.path.insert(0, str(folder))
Thing: Any = type("Thing", (), {"__init__": lambda self, **parts: vars(self).update(parts)})


def write(path: str, text: str) -> None:
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).write_text(text)
    importlib.invalidate_caches()


def startup() -> None:
    write("sitecustomize.py", "print('own')")
    write("torch.py", "")
    first, rest = os.environ["PYTHONPATH"].split(":", 1)
    probe = """import sys, importlib.util
print(hasattr(sys.modules.get("sitecustomize"), "_Finder"), "python/startup" in str(sys.path),
      [name for name in sys.modules if "warpwalk" in name or name == "ctypes"])
print(importlib.util.find_spec("torch").loader.is_package("torch"))
import torch
print(type(torch.__loader__).__name__, type(torch.__spec__.loader).__name__)"""
    environment = {**os.environ, "PYTHONPATH": f"{first}:{folder}:{rest}"}
    subprocess.run([sys.executable, "-u", "-c", probe], env=environment, check=True)


def triton() -> None:
    write("triton/__init__.py", "")
    write("triton/backends/nvidia/driver.py", TRITON)
    write("triton/runtime/autotuner.py", AUTOTUNER)
    from triton.backends.nvidia.driver import CudaLauncher
    from triton.runtime.autotuner import Autotuner

    signature = {"X": "*fp32", "B": "constexpr", "p": ("i32", "constexpr", "i32"), "n": "i32"}
    launch = CudaLauncher(Thing(name="scale", signature=signature), None)
    print(launch(1, "metadata", 0, 0, (1, 2, 3), 4))
    print(Autotuner()._bench(lambda: launch(1, 0, 0, (1, 2, 3), 4)))
    try:
        launch(0, 0, 0, (1, 2, 3), 4)
    except ZeroDivisionError:
        print("its own error")
    strange = CudaLauncher(Thing(), None)
    print(strange(1), strange(1))


def cupy() -> None:
    write("cupy.py", CUPY)
    import cupy
    import numpy as np

    def work() -> None:
        cupy.made_within(np.zeros((2, 3), np.complex64, "F"), 1024)
        ctypes.CDLL(os.environ["WARPWALK_LIBRARY"]).launch()

    cupy.ndarray(np.zeros(5, bool), 512)
    worker = threading.Thread(target=work)
    worker.start()
    worker.join()


def jax() -> None:
    write("jax/__init__.py", "import jax._src.interpreters.pxla, jax._src.pjit, jax._src.compiler")
    write("jax/_src/interpreters/pxla.py", PXLA)
    write("jax/_src/pjit.py", "def _get_fastpath_data(executable): return 'fast'")
    write("jax/_src/compiler.py", "def backend_compile_and_load(): pass")
    from jax._src import compiler, pjit
    from jax._src.interpreters.pxla import MeshExecutable

    half = type("Type", (str,), {"itemsize": 2})("bfloat16")

    def array(address: int, order: tuple[int, int]) -> Any:
        layout = Thing(_xla_layout=lambda: Thing(minor_to_major=lambda: order))
        part = Thing(size=6, nbytes=12, shape=(2, 3), dtype=half, _pjrt_layout=layout)
        part.platform, part.unsafe_buffer_pointer = lambda: "gpu", lambda: address
        part.block_until_ready = lambda: part
        return Thing(_arrays=[part])

    print(os.environ["XLA_PYTHON_CLIENT_ALLOCATOR"])
    compiler.backend_compile_and_load()
    for compiled in MeshExecutable("cpu"), MeshExecutable("gpu"):
        print(compiled.create_cpp_call(), pjit._get_fastpath_data(compiled))
        compiled.unsafe_call(array(256, (1, 0)), array(512, (0, 1)))


def torch() -> None:
    """It has an allocator and nothing else. A third argument becomes a field of its events."""
    write("torch/__init__.py", TORCH)
    write("torch/include/c10/core/CachingDeviceAllocator.h", TRACE_ENTRY % "".join(sys.argv[3:]))
    allocator = ctypes.CDLL(str(Path(os.environ["WARPWALK_LIBRARY"]).with_name("libc10_cuda.so")))
    import torch

    torch.started[0]()
    for event in (0, 512, 12, 0), (0, 1024, 4, 1), (1, 512, 12, 0), (2, 512, 12, 0):
        allocator.trace(*event)
    print("went on")


def dispatcher() -> None:
    """The third argument is what torch._C lacks, or a key that is taken, or an idle carrier."""
    write("torch/__init__.py", MOCK_TORCH)
    import torch

    torch.cuda._lazy_call.call_args[0][0]()
    calls = torch._C._dispatch_library().impl.call_args_list
    print("kernels", sum(call[0][0] == "aten::add" for call in calls))


MOCK_TORCH = """
import sys
from unittest.mock import MagicMock
_C, _ops, cuda, ops, nn, autograd, Tensor = (MagicMock() for _ in range(7))
code = lambda: None
Tensor.__torch_dispatch__ = nn.Module._call_impl = autograd.graph._engine_run_backward = code
_C._dispatch_has_backend_fallback.return_value = sys.argv[3] == "taken"
_C._dispatch_get_all_op_names.return_value = ["aten::add"]
_C.DisableTorchFunction.return_value.__exit__.return_value = False
carry = lambda key: sys.argv[3] == "carrier" or _C._dispatch_library().impl.call_args[0][2]()
ops.prims._warpwalk_call.default._op_dk = carry
delattr(_C, sys.argv[3])
"""

globals()[sys.argv[1]]()
