"""Which device runs the model, and how work is replayed on a CUDA one."""

from collections.abc import Callable, Hashable
from typing import Any

import torch
from torch.utils._pytree import tree_leaves, tree_map_only

from ..errors import ModelError
from ..options import DEVICES


def choose_device(name: str = "auto") -> tuple[torch.device, str]:
    """The device, and the reason for it in words."""
    if name not in DEVICES:
        raise ModelError(f"Unknown device {name!r}: choose one of {', '.join(DEVICES)}")
    if name in ("auto", "cuda") and torch.cuda.is_available():
        return torch.device("cuda"), f"{torch.cuda.get_device_name()} was found"
    if name in ("auto", "mps") and torch.backends.mps.is_available():
        return torch.device("mps"), "an Apple GPU was found"
    why = "no NVIDIA GPU with a working driver was found" if torch.version.cuda else "this build of torch has no CUDA"
    if name in ("cuda", "mps"):
        raise ModelError(
            f"Cannot run on {name}: {why if name == 'cuda' else 'no Apple GPU was found'}. Use auto or cpu"
        )
    return torch.device("cpu"), "it was chosen" if name == "cpu" else why


def has_bfloat16(device: torch.device) -> bool:
    """Whether the device multiplies in bfloat16 natively, which makes training about three times as fast."""
    return device.type == "cuda" or (device.type == "cpu" and torch.cpu._is_avx512_bf16_supported())


class Graphs:
    """Records a function of tensors once for each key as a CUDA graph, and replays it with no Python between kernels.

    The graphs share their working memory, so a result is to be used before the next call.
    """

    def __init__(self) -> None:
        self._recorded: dict[Hashable, tuple[torch.cuda.CUDAGraph, Any, Any]] = {}
        self._pool, self._stream = torch.cuda.graph_pool_handle(), torch.cuda.Stream()

    def run(self, key: Hashable, function: Callable[..., Any], *inputs: Any) -> Any:
        if key not in self._recorded:
            held = tree_map_only(torch.Tensor, lambda tensor: tensor.to("cuda", copy=True), inputs)
            torch.cuda.synchronize()
            with torch.cuda.stream(self._stream):
                function(*held)  # libraries and caches set themselves up outside the recording
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph, pool=self._pool, stream=self._stream):
                self._recorded[key] = graph, held, function(*held)
        graph, held, outputs = self._recorded[key]
        for target, source in zip(tree_leaves(held), tree_leaves(inputs), strict=True):
            if isinstance(target, torch.Tensor):
                target.copy_(source, non_blocking=True)
        graph.replay()
        return outputs
