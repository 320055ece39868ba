"""The training run. Its folder keeps the variants, the embedded sentences and a checkpoint, so it can resume."""

import time
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.utils._pytree import tree_map
from tqdm import tqdm

from ..core.atomic import atomic
from ..core.categories import KEEP_CLEAR
from ..core.errors import FurnisherError, RoomError
from ..core.model.device import Graphs, choose_device
from ..core.model.network import Config, Network
from ..core.model.weights import load_model, save_model
from ..core.options import Options
from ..core.room import Room
from ..core.roomfile import read_rooms
from ..core.text import load_clip
from . import balance
from .bank import Bank, build_bank, whitening
from .calibrate import calibrate
from .examples import Examples, in_parts, load_examples, save_examples
from .loss import losses
from .optimiser import Optimiser
from .prepare import as_drawn, prepare
from .scannet import read_scans
from .variants import OBSTACLE, tidy

SCAN_SHARE, CHECKPOINT_SECONDS = 0.02, 60
FINE_RATE = 0.35  # of the learning rate, for a network that is already trained


@dataclass(frozen=True)
class Settings:
    minutes: float = 30.0
    steps: int | None = None  # instead of minutes
    variants: int = 16  # tried for each room
    batch: int | None = None  # 64, or 512 on CUDA
    width: int = Config.width
    depth: int = Config.depth
    start_from: Path | None = None
    teacher: Path | None = None
    scannet: Path | None = None
    clip: Path | bool = True
    device: str = "auto"
    seed: int = 0


def is_held_out(room: Room) -> bool:
    """One house in twelve is for validation. A room's house is its id up to the first hyphen."""
    return zlib.crc32(str(room.id).split("-")[0].encode()) % 12 == 0


def start_network(rooms: Sequence[Room], settings: Settings) -> Network:
    """A new network or a trained one, with room for the categories and types that only these rooms have."""
    old = load_model(settings.start_from) if settings.start_from else None
    config = old.config if old else Config(settings.width, settings.depth)
    categories = {piece.category for room in rooms for piece in room.objects} - {
        *config.categories,
        OBSTACLE,
        KEEP_CLEAR,
    }
    types = {room.room_type for room in rooms if room.room_type} - {*config.room_types}
    network = Network(
        replace(config, categories=config.categories + sorted(categories), room_types=config.room_types + sorted(types))
    )
    for name, value in old.state_dict().items() if old else ():
        network.state_dict()[name][tuple(map(slice, value.shape))] = value
    network.category_bias.zero_()
    network.count_scale.fill_(1)
    return network


@torch.no_grad()
def validation_loss(network: Network, buckets: Sequence[Examples], bank: Bank) -> list[float]:
    with torch.random.fork_rng(devices=[0] if bank.rows.is_cuda else []):
        torch.manual_seed(0)
        parts = list(in_parts(buckets, 256))
        total = sum(losses(network, part, bank) * len(part.source) for part in parts)
    return [round(value, 3) for value in (total / sum(len(b.source) for b in buckets)).tolist()] if parts else []  # type: ignore[union-attr]


def train(files: Sequence[Path], output: Path, settings: Settings, resume: bool = False) -> Network:
    """Writes the weights to `output`, and works in a folder of the same name that ends in .run."""
    folder, device = output.with_suffix(".run"), choose_device(settings.device)[0]
    checkpoint = folder / "checkpoint.safetensors"
    if not resume if checkpoint.exists() else output.exists():
        raise FurnisherError(f"{output} is taken: choose another name, or go on with --resume if it has a checkpoint")
    drawn = [room for file in files for room in read_rooms(file)]
    tidied = [room for room in map(tidy, (room for room in drawn if room.floor)) if room]
    held = [room for room in tidied if is_held_out(room)]
    held = held if len(held) < len(tidied) / 4 else []
    rooms = [room for room in tidied if not held or not is_held_out(room)]
    if not rooms:
        raise RoomError("No room to train on: each needs a floor, two pieces and its type's bed, sofa, table or desk")
    torch.manual_seed(settings.seed)
    network = start_network(rooms, settings)
    scans = read_scans(settings.scannet) if settings.scannet else []
    folder.mkdir(parents=True, exist_ok=True)

    def examples(name: str, source: Sequence[Room], variants: int, teacher: Path | None) -> list[Examples]:
        file = folder / f"{name}.safetensors"
        if source and not (resume and file.exists()):
            save_examples(prepare(source, network.config, variants, settings.seed, teacher, device), file)
        return load_examples(file) if source else []

    buckets = examples("training", rooms, settings.variants, settings.teacher)
    validation = examples("held-out", held, 4, None)
    count = sum(len(bucket.source) for bucket in buckets)
    if not count:
        raise RoomError("No room could be repaired into a valid one: check that sizes are in metres and yaw in radians")
    clip = load_clip(Options(clip=settings.clip))
    bank, scanned = build_bank(rooms, scans, network.config, folder / "sentences.safetensors", clip)
    if len(bank.embeddings) > 1 and not network.text_mean.any():
        network.text_mean, network.text_whitening = whitening(bank, network.config.width)
    tqdm.write(f"{count} variants of {len(rooms)} of the {len(drawn)} rooms, with {len(held)} held out")
    tqdm.write(f"{len(bank.embeddings) - 1} sentences (they need CLIP: see 'furnisher clip')")
    config = network.config
    chances = balance.chances(buckets, as_drawn(rooms, config), len(config.categories) + 1, len(config.room_types) + 1)
    chances = [*chances, torch.full([len(scanned.source)], SCAN_SHARE / max(len(scanned.source), 1))]
    buckets, chances, validation, bank = tree_map(
        lambda t: t.to(device), ([*buckets, scanned], chances, validation, bank)
    )
    trained = fit(network.to(device), buckets, chances, validation, bank, checkpoint, settings).cpu()
    calibrate(trained, [room for room in drawn if room.floor and not (held and is_held_out(room))], device)
    save_model(trained, output)
    return trained


def fit(
    network: Network,
    buckets: list[Examples],
    chances: list[Tensor],
    validation: list[Examples],
    bank: Bank,
    checkpoint: Path,
    settings: Settings,
) -> Network:
    optimiser, done = Optimiser(network), 0.0
    if checkpoint.exists():
        saved = load_file(checkpoint)
        done = min(int(saved["0"]) / settings.steps, 1) if settings.steps else float(saved["done"])
        for name, tensor in optimiser.state().items():
            if name not in saved or saved[name].shape != tensor.shape:
                raise FurnisherError(f"{checkpoint} is of another network: resume with the same rooms and options")
            tensor.copy_(saved[name])
    graphs = Graphs() if bank.rows.is_cuda else None
    size, totals = settings.batch or (512 if graphs else 64), [chance.cumsum(0) for chance in chances]

    def step(k: int, rate: Tensor) -> Tensor:
        rows = torch.searchsorted(totals[k], torch.rand(size, device=totals[k].device) * totals[k][-1])
        loss = losses(network, tree_map(lambda field: field[rows.clamp(max=len(field) - 1)], buckets[k]), bank)
        gradients = torch.autograd.grad(loss[0] + 0.15 * loss[1] + 0.1 * loss[2], optimiser.weights)
        optimiser.step(list(gradients), rate)
        return loss.detach()

    shares = np.array([float(chance.sum()) for chance in chances])
    count, saved_at, mean = int(optimiser.steps), time.monotonic(), np.zeros(3)
    rng, began = np.random.default_rng([settings.seed, count]), saved_at - done * settings.minutes * 60
    torch.manual_seed(settings.seed + count)
    with tqdm(total=1, initial=done, bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}", mininterval=10) as bar:
        while done < 1:
            k = int(rng.choice(len(shares), p=shares / shares.sum()))
            rate = torch.tensor(
                min((count + 1) / 50, 1.0, 1.3 * (1 - done)) * (FINE_RATE if settings.start_from else 1)
            )
            loss = graphs.run(k, step, k, rate) if graphs else step(k, rate)
            mean, count = 0.98 * mean + 0.02 * loss.cpu().numpy() if mean.any() else loss.cpu().numpy(), count + 1
            done = min(
                count / settings.steps if settings.steps else (time.monotonic() - began) / (settings.minutes * 60), 1
            )
            bar.set_postfix_str(f"step {count}, loss {mean.round(3)}", refresh=False)
            bar.update(done - bar.n)
            if done == 1 or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                state = {name: tensor.cpu().contiguous() for name, tensor in optimiser.state().items()}
                with atomic(checkpoint) as partial:
                    save_file(state | {"done": torch.tensor(done)}, partial)
                held_out = validation_loss(optimiser.average, validation, bank)
                bar.write(f"step {count}: loss {mean.round(3)}, validation {held_out}")
                saved_at = time.monotonic()
    return optimiser.average
