"""A small PyTorch model, trained for three steps, for the tests to record."""

import torch

torch.manual_seed(1)
model = torch.nn.Sequential(torch.nn.Linear(16, 32), torch.nn.ReLU(), torch.nn.Linear(32, 1)).cuda()
inputs = torch.randn(64, 16).cuda()
targets = torch.full((64, 1), 998001.0, device="cuda")
for _ in range(3):
    loss = torch.nn.functional.l1_loss(model(inputs), targets)
    model.zero_grad()
    loss.backward()
    with torch.no_grad():
        for parameter in model.parameters():
            parameter -= 0.5 * parameter.grad
    print(loss.item())
