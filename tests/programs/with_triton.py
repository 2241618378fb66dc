"""A Triton kernel for the tests to record."""

import torch
import triton
import triton.language as tl


@triton.jit
def square_kernel(source: tl.tensor, target: tl.tensor, count: int, block: tl.constexpr) -> None:
    offsets = tl.program_id(0) * block + tl.arange(0, block)
    values = tl.load(source + offsets, mask=offsets < count)
    tl.store(target + offsets, values * values, mask=offsets < count)


numbers = torch.arange(1000, dtype=torch.float32).cuda()
squares = torch.empty_like(numbers)
square_kernel[(4,)](numbers, squares, 1000, block=256)
print(squares.cpu()[999].item())
