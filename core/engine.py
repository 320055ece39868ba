"""Runs sampling, repair and judging on a device. What goes in and comes out is on the CPU."""

import copy
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves, tree_map, tree_map_only

from .model import sampler
from .model.device import Graphs
from .model.network import Network
from .model.weights import load_model, weights_file
from .refine.finish import rest
from .refine.inventory import steer
from .refine.judge import Verdict, judge
from .refine.repair import nudge, part, refine
from .tensors import Layout, Site

CPU_TOKENS = 1024  # slots in one pass, few enough to stay in the cache
CUDA_ROWS = 128  # every pass has exactly as many, since cuBLAS rounds differently for each batch size
FINISHES: dict[str, Callable[[Layout, Site], Layout]] = {
    "full": refine,
    "gentle": functools.partial(refine, gentle=True),
    "least": part,
    "raw": rest,
}


def schedule(how: str) -> sampler.Schedule:
    return sampler.PLAIN if how == "raw" else sampler.GUIDED


class Engine:
    def __init__(self, network: Network, device: torch.device) -> None:
        self.network, self.device = network, device
        self._network = network if device.type == "cpu" else copy.deepcopy(network).to(device)
        self._graphs = Graphs() if device.type == "cuda" else None

    def shape(self, slots: int, fixtures: int) -> tuple[int, int]:
        """The N and W at which a room runs. CUDA takes few shapes, since each is recorded."""
        if self._graphs is None:
            return slots, fixtures
        return max(8, 1 << (slots - 1).bit_length()), max(32, 1 << (fixtures - 1).bit_length())

    def reveal(self, layout: Layout, site: Site, bias: Tensor, shut: Tensor, eps: Tensor, how: str) -> Tensor:
        steps = int((layout.present & (layout.category == 0)).sum(-1).max())
        if self._graphs:
            steps = -(-steps // 8) * 8
        return (
            self._run(self._reveal, layout, site, bias, shut, eps, steps, None if how == "raw" else steer)
            if steps
            else layout.category
        )

    def propose(
        self, start: Layout, known: Tensor, site: Site, text: Tensor | None, eps: Tensor | None, how: str
    ) -> tuple[Layout, Verdict]:
        """Draws what `start` does not know (nothing without `eps`), then refines what `known` leaves free.

        `how` is a key of FINISHES.
        """
        return self._run(self._propose, start, known, site, text, eps, how)

    def release(self) -> None:
        """Gives back the GPU memory that the recorded graphs do not hold."""
        if self.device.type != "cpu":
            torch.get_device_module(self.device).empty_cache()

    def _reveal(self, *arguments: Any) -> Tensor:
        with self._precision():
            return sampler.reveal(self._network, *arguments)

    def _propose(
        self, start: Layout, known: Tensor, site: Site, text: Tensor | None, eps: Tensor | None, how: str
    ) -> tuple[Layout, Verdict]:
        if eps is not None:
            told = start._replace(
                pair_wish=start.pair_wish & (how != "raw"), room_wish=start.room_wish & (how != "raw")
            )
            with self._precision():
                drawn = sampler.arrange(self._network, told, site, text, eps, schedule(how), nudge)
            start = start._replace(position=drawn.position, size=drawn.size, front=drawn.front)
        layout = start._replace(known=known)
        layout = FINISHES[how](layout, site)
        return layout, judge(layout, site)

    def _precision(self) -> torch.autocast:
        return torch.autocast("cuda", torch.float16, enabled=self._graphs is not None, cache_enabled=False)

    @torch.inference_mode()
    def _run(self, function: Callable[..., Any], layout: Layout, *rest: Any) -> Any:
        total, slots = layout.present.shape
        rows = CUDA_ROWS if self._graphs else max(CPU_TOKENS // slots, 1) * (1 if self.device.type == "cpu" else 8)
        results = []
        for first in range(0, total, rows):
            count = min(rows, total - first)
            index = first + torch.arange(rows if self._graphs else count) % count
            inputs = tree_map_only(Tensor, lambda tensor, index=index: tensor[index], (layout, *rest))  # type: ignore[misc]
            if self._graphs:
                key = function.__name__, *(getattr(leaf, "shape", leaf) for leaf in tree_leaves(inputs))
                outputs = self._graphs.run(key, function, *inputs)
            else:
                outputs = function(*tree_map_only(Tensor, lambda tensor: tensor.to(self.device), inputs))
            results.append(tree_map(lambda tensor, count=count: tensor[:count].cpu(), outputs))
        return tree_map(lambda *parts: torch.cat(parts), *results)


@functools.lru_cache(maxsize=2)
def _engine(path: Path, _version: tuple[int, int], device: torch.device) -> Engine:
    return Engine(load_model(path), device)


def get_engine(weights: Path | None, device: torch.device) -> Engine:
    """Loaded once, and again when the file changes."""
    file = weights_file(weights)
    return _engine(file, (file.stat().st_mtime_ns, file.stat().st_size), device)


def forget_engines() -> None:
    """Frees the loaded models and all their GPU memory."""
    _engine.cache_clear()
    if torch.cuda.is_initialized():
        torch.cuda.empty_cache()
