"""What recording costs for a training step of GPT-2's size: python3 training_step.py WARPWALK

It needs a GPU and PyTorch. It trains alone, and then under `record`. A second argument gives fewer
layers than 12.
"""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

WIDTH, HEADS, TOKENS, BATCH, WORDS = 768, 12, 512, 8, 50304
STEPS = 7


def train(layers: int) -> None:
    import torch
    from torch import nn

    class Layer(nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.project = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH))
            self.merge = nn.Linear(WIDTH, WIDTH)
            self.expand = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 4 * WIDTH), nn.GELU())
            self.shrink = nn.Linear(4 * WIDTH, WIDTH)

        def forward(self, x: torch.Tensor) -> torch.Tensor:
            query, key, value = self.project(x).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
            weights = (query @ key.mT * (WIDTH // HEADS) ** -0.5 + future).softmax(-1)
            x = x + self.merge((weights @ value).transpose(1, 2).flatten(2))
            return x + self.shrink(self.expand(x))

    torch.manual_seed(0)
    future = torch.full((TOKENS, TOKENS), -torch.inf, device="cuda").triu(1)
    model = nn.Sequential(
        nn.Embedding(WORDS, WIDTH), *(Layer() for _ in range(layers)), nn.LayerNorm(WIDTH)
    ).cuda()
    optimizer = torch.optim.AdamW(model.parameters(), 1e-4)
    for _ in range(STEPS):
        start = time.perf_counter()
        words = torch.randint(WORDS, (BATCH, TOKENS + 1)).cuda()
        with torch.autocast("cuda", torch.bfloat16):
            scores = model(words[:, :-1]) @ model[0].weight.T / WIDTH
            loss = nn.functional.cross_entropy(scores.flatten(0, 1), words[:, 1:].flatten())
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        torch.cuda.synchronize()
        print(json.dumps([time.perf_counter() - start, loss.item()]))


def run(before: list[str], layers: str) -> tuple[float, list[float]]:
    """The median time of the steps after the first two, and all the losses."""
    command = [*before, sys.executable, __file__, "--train", layers]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    seconds, losses = zip(*map(json.loads, printed.splitlines()))
    return statistics.median(seconds[2:]), list(losses)


def measure(warpwalk: str, layers: str = "12") -> None:
    alone, losses = run([], layers)
    with tempfile.TemporaryDirectory() as folder:
        trace = os.path.join(folder, "run.wwt")
        recorded, recorded_losses = run([warpwalk, "record", "-o", trace, "--"], layers)
        size = os.path.getsize(trace) / 1e6
    print(
        f"a step: {alone * 1e3:.1f} ms alone, {recorded * 1e3:.0f} ms recorded"
        f" ({recorded / alone:.1f} times), {size / STEPS:.2f} MB;"
        f" all {STEPS} with the start: {size:.1f} MB"
    )
    print("the losses are", "the same" if losses == recorded_losses else "NOT the same")


if sys.argv[1:2] == ["--train"]:
    train(int(sys.argv[2]))
elif len(sys.argv) in (2, 3):
    measure(*sys.argv[1:])
else:
    sys.exit(__doc__)
