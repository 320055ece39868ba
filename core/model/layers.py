"""Plain layers, chosen for speed on a CPU and so that a room's result does not depend on its batch."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class LargeLinear(nn.Linear):
    """Samples through oneDNN, which on AMD's processors is twice as fast as torch's default at the same precision."""

    def forward(self, x: Tensor) -> Tensor:
        if not (x.is_cpu and torch.is_inference_mode_enabled() and torch.backends.mkldnn.is_available()):
            return super().forward(x)
        # oneDNN keeps half a megabyte of code for each shape that it meets, so rows are padded to a few counts.
        rows = x.flatten(0, -2)
        spare = -len(rows) % (1 << max(len(rows).bit_length() - 4, 0))
        padded = F.pad(rows, (0, 0, 0, spare)) if spare else rows
        y = torch.ops.mkldnn._linear_pointwise(padded, self.weight, self.bias, "none", [], "")
        return y[: len(rows)].unflatten(0, x.shape[:-1])  # type: ignore[no-any-return]


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    # ReLU rounds the same wherever a value lies in a batch, which the smooth activations' CPU kernels do not.
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(inplace=True), nn.Linear(hidden, outputs))


def per_room(layer: nn.Module, x: Tensor) -> Tensor:
    """A layer on [B, features], padded: BLAS rounds ragged last rows otherwise, so a room would feel its batch."""
    return layer(F.pad(x, (0, 0, 0, -len(x) % 8)))[: len(x)]  # type: ignore[no-any-return]
