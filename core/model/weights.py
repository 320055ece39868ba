"""Weights on disk: one safetensors file, whose metadata holds the format version and the configuration."""

import json
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from ..atomic import atomic
from ..categories import CATEGORIES
from ..errors import ModelError
from .network import Config, Network

FORMAT = "1"
BUNDLED = Path(__file__).parents[2] / "weights" / "furnisher.safetensors"


def save_model(network: Network, path: Path) -> None:
    """Writes half precision, atomically."""
    tensors = {
        name: value.detach().to("cpu", torch.float16).contiguous() for name, value in network.state_dict().items()
    }
    with atomic(path) as partial:
        save_file(tensors, partial, {"furnisher_format": FORMAT, "config": json.dumps(asdict(network.config))})


def weights_file(path: Path | None) -> Path:
    file = Path(path or BUNDLED)
    if not file.is_file():
        raise ModelError(f"No weights at {file}: {'choose a .safetensors file' if path else 'install Furnisher again'}")
    return file


def load_model(path: Path | None = None) -> Network:
    """The network in a file, by default the bundled one, on the CPU."""
    path = weights_file(path)
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
            if "furnisher_format" not in metadata:
                raise ModelError(f"{path} does not hold Furnisher's weights")
            if metadata["furnisher_format"] != FORMAT:
                raise ModelError(f"The weights in {path} have format {metadata['furnisher_format']}: update Furnisher")
            tensors = {name: file.get_tensor(name).float() for name in file.keys()}  # noqa: SIM118
        config = Config(**json.loads(metadata["config"]))
        if config.categories[: len(CATEGORIES)] != list(CATEGORIES) or config.width * config.depth > 2**15:
            raise ValueError("its configuration is not one of Furnisher's")
        with torch.random.fork_rng(devices=[]):  # a new network draws from the generator that other add-ons share
            network = Network(config)
        network.load_state_dict(tensors)
        if not all(tensor.isfinite().all() for tensor in tensors.values()):
            raise ValueError("some values are not numbers")
    except (OSError, SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
        cause = str(error).splitlines()[0]
        raise ModelError(f"The weights in {path} are damaged ({cause}): install or train them again") from error
    return network.float().eval().requires_grad_(False)
