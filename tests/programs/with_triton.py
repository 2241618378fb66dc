"""A Triton kernel for the tests to record, in memory that PyTorch maps piece by piece."""

import os

import torch
import triton
import triton.language as tl


@triton.jit
def square_kernel(source: tl.tensor, target: tl.tensor, count: int, block: tl.constexpr) -> None:
    offsets = tl.program_id(0) * block + tl.arange(0, block)
    values = tl.load(source + offsets, mask=offsets < count)
    tl.store(target + offsets, values * values, mask=offsets < count)


os.environ["PYTORCH_CUDA_ALLOC_CONF"] = "expandable_segments:True"
numbers = torch.arange(1000, dtype=torch.float32).cuda()
squares = torch.empty_like(numbers)
square_kernel[(4,)](numbers, squares, 1000, block=256)
print(squares.cpu()[999].item())
