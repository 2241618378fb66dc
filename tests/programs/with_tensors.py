"""PyTorch and Triton on a GPU, for the tests to record: with_tensors.py SCENE"""

from __future__ import annotations

import sys
import threading

import torch
import triton
import triton.language as tl


@triton.jit
def normalize(rows: tl.tensor, shares: tl.tensor, stride: int, width: tl.constexpr) -> None:
    columns = tl.arange(0, width)
    row = tl.load(rows + tl.program_id(0) * stride + columns)
    tl.store(shares + tl.program_id(0) * width + columns, row / tl.sum(row, 0))


def model() -> None:
    """A row of zeros, in a view, makes the first NaN."""
    net = torch.nn.Sequential(torch.nn.Linear(8, 32), torch.nn.ReLU()).cuda()
    hidden = net(torch.randn(4, 8).cuda())
    hidden.sum().backward()
    torch.optim.AdamW(net.parameters()).step()
    rows, shares = hidden.detach()[:, :16], torch.empty(4, 16, device="cuda")
    rows[2] = 0
    normalize[(4,)](rows, shares, rows.stride(0), 16)
    print((shares * 2).sum().item())


def tuned() -> None:
    configs = [triton.Config({}, num_warps=warps) for warps in (1, 2)]
    rows = torch.ones(4, 16, device="cuda")
    triton.autotune(configs, [])(normalize)[(4,)](rows, torch.empty_like(rows), 16, 16)


def compiled() -> None:
    net = torch.nn.Sequential(torch.nn.Linear(8, 32), torch.nn.Tanh()).cuda()
    run = torch.compile(lambda x: net(x).exp().sum(), mode=(sys.argv[2:] or [None])[0])
    for _ in range(4):
        net.zero_grad()
        loss = run(torch.randn(4, 8).cuda())
        loss.backward()
        print(loss.item(), net[0].bias.grad.sum().item())


def delicate() -> None:
    """Each of these comes out otherwise under a dispatch mode, or PyTorch's own GPU trace."""
    x = torch.randn(40, 40).cuda().requires_grad_()
    gradient = torch.autograd.grad(x.prod(1).sum(), x)[0]
    inverse = torch.linalg.pinv(torch.randn(5, 5, dtype=torch.cfloat))
    print(gradient.tolist(), torch.linalg.svdvals(x.detach().cpu()).tolist(), inverse.tolist())
    try:
        (x + 1).view(7)
    except RuntimeError as error:
        print(error)

    def infer() -> None:
        with torch.inference_mode():
            print((2**x).tolist())

    worker = threading.Thread(target=infer)
    worker.start()
    worker.join()
    if hasattr(x, "names"):
        named = torch.ones(2, 3).refine_names("row", "column") * 2
        print(named.sum("row"), named.rename(row="line").cuda().exp().names)


def overrun() -> None:
    normalize[(4,)](torch.ones(60, device="cuda"), torch.empty(4, 16, device="cuda"), 16, 16)


torch.manual_seed(0)
globals()[sys.argv[1]]()
