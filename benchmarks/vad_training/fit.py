"""Fits the detector's network with PyTorch, which srr itself never needs.

python benchmarks/vad_training/fit.py FOLDER WEIGHTS UPDATES LEARNING_RATE

It carries on from the checkpoint beside WEIGHTS, if there is one, and imports nothing from srr, so
it runs on any Python that PyTorch has a build for. `srr.frontend.vad.network` is the same network.
"""

import functools
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from torch import nn

WIDTH, CALIBRATED = 64, 35
DILATIONS = {"first": [1, 2, 4, 8], "second": [1, 2, 4, 8, 1]}
FORMAT, UNIT, CEILING, PRECISION = 2, 64, 511, 512
CHANNELS_IN_BATCH, STRIDES_IN_BATCH = 20, 200
TRAINED_ON = (
    "Simulated meetings only: AMI timing (IS and TS series), spoken by six LibriSpeech readers, "
    "by phrases of AMI meeting ES2002a and by synthetic voices, with synthetic noise and rooms."
)
_TOP = (CEILING + 1) / UNIT
_SKIP = torch.stack([torch.eye(WIDTH), *torch.zeros(2, WIDTH, WIDTH)])


class Layer(torch.autograd.Function):
    """One layer and its gradient, which is twice as quick on a CPU as the automatic one."""

    @staticmethod
    def forward(context, hidden, weights, bias, dilation):
        now, before, across = weights
        rows, shift = hidden.view(-1, WIDTH), dilation * hidden[0, ..., 0].numel()
        pooled = functools.reduce(torch.maximum, hidden.unbind(2)).reshape(-1, 1, WIDTH)
        total = torch.addmm(bias, pooled[:, 0], across).repeat(1, hidden.shape[2]).view(-1, WIDTH)
        total.addmm_(rows, now)[shift:].addmm_(rows[:-shift], before)
        context.shift = shift
        context.save_for_backward(rows, pooled, weights, total.clamp_(0, _TOP))
        return total.view(hidden.shape)

    @staticmethod
    def backward(context, outer):
        (rows, pooled, (now, before, across), total), shift = context.saved_tensors, context.shift
        slope = torch.ops.aten.hardtanh_backward(outer.reshape(-1, WIDTH), total, 0, _TOP)
        by_channel = len(pooled), -1, WIDTH
        summed = functools.reduce(torch.add, slope.view(by_channel).unbind(1))
        chosen = (rows.view(by_channel) - pooled).sign_().add_(1)
        inner = chosen.mul_((summed @ across.T)[:, None]).view(-1, WIDTH).addmm_(slope, now.T)
        inner[:-shift].addmm_(slope[shift:], before.T)
        weights = rows.T @ slope, rows[:-shift].T @ slope[shift:], pooled[:, 0].T @ summed
        return inner.view(outer.shape), torch.stack(weights), summed.sum(dim=0), None


class Stage(nn.Module):
    """One half of the network."""

    def __init__(self, inputs, dilations, outputs):
        super().__init__()
        self.dilations = dilations
        self.entry, self.head = nn.Linear(inputs, WIDTH), nn.Linear(WIDTH, outputs)
        self.layers = nn.Parameter(0.03 * torch.randn(len(dilations), 3, WIDTH, WIDTH))
        self.biases = nn.Parameter(torch.zeros(len(dilations), WIDTH))

    def forward(self, inputs):
        """Take (strides, meetings, channels, features)."""
        hidden = nn.functional.hardtanh(self.entry(inputs), 0, _TOP)
        for dilation, weights, bias in zip(self.dilations, self.layers, self.biases, strict=True):
            weights = (weights + _SKIP).to(hidden.dtype)
            hidden = Layer.apply(hidden, weights, bias.to(hidden.dtype), dilation)
        return hidden, self.head(hidden)

    def arrays(self):
        """The weights as srr runs them, with each layer's skip connection folded in."""
        parts = {
            "entry": self.entry.weight.T,
            "entry_bias": self.entry.bias * UNIT,
            "layers": self.layers + _SKIP,
            "biases": self.biases * UNIT,
            "head": self.head.weight.T,
            "head_bias": self.head.bias * UNIT,
        }
        rounded = {k: np.rint(v.detach().numpy() * PRECISION) / PRECISION for k, v in parts.items()}
        return {k: v.copy() for k, v in rounded.items()} | {"dilations": np.array(self.dilations)}


class Network(nn.ModuleDict):
    """Both halves. Its outputs are those of `examples.targets`."""

    def __init__(self, features):
        first = Stage(features, DILATIONS["first"], 1)
        second = Stage(WIDTH + CALIBRATED, DILATIONS["second"], 5)
        super().__init__({"first": first, "second": second})

    def forward(self, inputs):
        hidden, alone = self["first"](inputs[..., :-CALIBRATED])
        odds = self["second"](torch.cat([hidden, inputs[..., -CALIBRATED:]], dim=3))[1].float()
        others = odds[..., 3:4].amax(dim=2, keepdim=True).expand_as(alone)
        return torch.cat([alone.float(), odds[..., :3], others, odds[..., 4:]], dim=3)


def load(folder):
    """Inputs and targets, by the number of channels. Until it is made, the calibration is 0."""
    groups = defaultdict(list)
    for path in sorted(Path(folder).glob("*.npz")):
        with np.load(path) as arrays:
            inputs, targets = arrays["inputs"], arrays["targets"]
        blank = np.zeros((*inputs.shape[:2], CALIBRATED), np.int8)
        calibrated = np.load(more) if (more := path.with_suffix(".npy")).exists() else blank
        groups[inputs.shape[1]].append((np.concatenate([inputs, calibrated], axis=2), targets))
    return groups


def batch(groups, rng):
    """Stretches of meetings with one number of channels. A fifth are the meetings' first."""
    odds = np.array([len(group) * channels**0.5 for channels, group in groups.items()])
    channels = rng.choice(list(groups), p=odds / odds.sum())
    inputs, targets = [], []
    for index in rng.integers(len(groups[channels]), size=max(CHANNELS_IN_BATCH // channels, 2)):
        features, answers = groups[channels][index]
        start = rng.integers(len(features) - STRIDES_IN_BATCH) * (rng.random() > 0.2)
        inputs.append(features[start : start + STRIDES_IN_BATCH])
        targets.append(answers[:, start : start + STRIDES_IN_BATCH].copy())
        targets[-1][1, : 12 * (start > 0)] = 0  # these lack their past
    inputs = torch.from_numpy(np.stack(inputs, axis=1)).bfloat16() / UNIT
    return inputs, *torch.from_numpy(np.stack(targets, axis=2)).float()


@torch.no_grad()
def muon(matrices, momentum, rate):
    """A step of Muon, which orthogonalises the momentum. PyTorch's own takes only one matrix."""
    update = matrices.grad.lerp(momentum.lerp_(matrices.grad, 0.05), 0.95)
    update = (update / (update.norm(dim=(-2, -1), keepdim=True) + 1e-12)).bfloat16()
    for _ in range(5):
        gram = update @ update.mT
        update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
    matrices.mul_(1 - 0.05 * rate).sub_(update, alpha=0.2 * rate * matrices.shape[-1] ** 0.5)


def main(folder, weights, updates, rate):
    torch.set_num_threads(1)
    torch.manual_seed(0)
    groups, updates, rate = load(folder), int(updates), float(rate)
    rng, checkpoint = np.random.default_rng(updates), Path(weights).with_suffix(".pt")
    network = Network(groups[2][0][0].shape[2] - CALIBRATED)
    if checkpoint.exists():
        network.load_state_dict(torch.load(checkpoint))
    matrices = [m for stage in network.values() for m in (stage.entry.weight, stage.layers)]
    rest = [p for p in network.parameters() if not any(p is matrix for matrix in matrices)]
    adam = torch.optim.AdamW(rest, rate, (0.9, 0.98))
    momenta, losses = [torch.zeros_like(matrix) for matrix in matrices], []
    for update in range(1, updates + 1):
        step = adam.param_groups[0]["lr"] = rate * min(update / 100, 1 - update / updates)
        inputs, targets, weight = batch(groups, rng)
        with torch.autocast("cpu", torch.bfloat16):
            odds = network(inputs)
        loss = nn.functional.binary_cross_entropy_with_logits(
            odds, targets, weight, reduction="none"
        ).mean(dim=(0, 1, 2))
        network.zero_grad()
        loss.sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 0.5)
        adam.step()
        for matrix, momentum in zip(matrices, momenta, strict=True):
            muon(matrix, momentum, step)
        losses.append(loss.detach().numpy())
        if update % 500 == 0 or update == updates:
            print(update, np.mean(losses[-500:], axis=0).round(4), flush=True)
            torch.save(network.state_dict(), checkpoint)
            arrays = {f"{n}.{k}": v for n, s in network.items() for k, v in s.arrays().items()}
            np.savez_compressed(weights, format=FORMAT, trained_on=TRAINED_ON, **arrays)


if __name__ == "__main__":
    main(*sys.argv[1:])
