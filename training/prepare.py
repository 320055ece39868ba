"""Turns a few thousand noisy rooms into many finished ones, as tensors.

Every variant goes through the pipeline's own finishing, repair and judging, and is kept only without a fault.
Given a teacher, half of the variants are a room's pieces that the teacher lays out on another floor.
"""

import math
import multiprocessing
import os
from collections.abc import Collection, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.utils._pytree import tree_map
from tqdm import tqdm

from ..core.boxes import bodies, fixtures, relate
from ..core.brief import ROOM_RELATIONS
from ..core.categories import HANGING, tagged
from ..core.encode import encode_layout, encode_site, frame_of
from ..core.engine import Engine
from ..core.geometry import floor_polygon
from ..core.model.network import Config, Network
from ..core.model.weights import load_model
from ..core.room import Piece, Room
from ..core.search import CLEAR, DROP, FRESH, KEEP, REDO, WIDEN, Job, Plan, search
from ..core.steps import finished
from ..core.tensors import OPEN, PAIR_WISHES, WALL, Layout
from .examples import JOINED, PLAIN, SHAPES, TAUGHT, UNUSUAL, Examples, pack
from .variants import Varier, is_whole

SETTLE = Plan("full", ((KEEP,), (KEEP,), (DROP, DROP), (DROP, CLEAR), (CLEAR,)))
TEACH = Plan(
    "full", ((FRESH, FRESH), (REDO, WIDEN, FRESH), (REDO, WIDEN, FRESH, FRESH), (DROP, REDO, FRESH)), good_enough=0.8
)
MOST_LOST = 0.25  # of a room's pieces
CHUNK = 768


def _job(room: Room, config: Config, seed: tuple[int, ...] = ()) -> Job:
    frame = frame_of(room)
    obstacles = [piece for piece in room.objects if piece.category not in config.categories]
    layout = encode_layout([p for p in room.objects if p.category in config.categories], frame, config.categories)
    site = encode_site(room, obstacles, frame, config.room_types)
    return Job(layout, site, frame, seed, floor_polygon(room), room.openings or (), (), obstacles)


def as_drawn(rooms: Sequence[Room], config: Config) -> list[Examples]:
    jobs = [_job(room, config) for room in rooms]
    return pack([(job.layout, job.site, k, PLAIN) for k, job in enumerate(jobs) if job.layout.present.any()])


def settle(
    rooms: Sequence[Room], engine: Engine, plan: Plan, seed: int, whims: Collection[int] = ()
) -> list[Job | None]:
    """Each room's finished job, or None where it keeps a fault or loses too much. `whims` get random wishes."""
    config, jobs = engine.network.config, []
    for index, room in enumerate(rooms):
        job = _job(room, config, (seed, index))
        if index in whims:
            pieces = [piece for piece in room.objects if piece.category in config.categories]
            _wish(job.layout, pieces, room, np.random.default_rng([seed, index]))
        jobs.append(job)
    counts = [int(job.layout.present.sum()) for job in jobs]
    finished(search(jobs, engine, plan))
    return [
        job
        if not job.faults[:3].any()
        and len(job.pieces) >= math.floor((1 - MOST_LOST) * count + 0.5)
        and is_whole(replace(room, objects=tuple(job.pieces.values())))
        else None
        for room, job, count in zip(rooms, jobs, counts, strict=True)
    ]


def _wish(layout: Layout, pieces: Sequence[Piece], room: Room, rng: np.random.Generator) -> None:
    """Asks for a few places that prompts often name and designers seldom choose."""
    standing = [k for k, piece in enumerate(pieces) if piece.category not in HANGING | {"dining_chair", "nightstand"}]
    places = [
        "corner",
        *(f"by_{kind}" for kind in sorted({opening.kind for opening in room.openings or ()})),
        "next_to",
        "left",
        "right",
    ]
    for slot in rng.permutation(standing)[: rng.integers(1, 4)]:
        central = pieces[slot].category in ("dining_table", "desk", "coffee_table") and rng.random() < 0.5
        kind, anchor = "middle" if central else rng.choice(places), rng.choice(standing)
        if kind in ROOM_RELATIONS:
            layout.room_wish[0, slot, ROOM_RELATIONS.index(kind)] = True
        elif anchor != slot and pieces[slot].category not in tagged("main"):
            layout.pair_wish[0, slot, anchor, PAIR_WISHES.index(kind)] = True


def _open_walls(examples: Examples, rng: np.random.Generator) -> Examples:
    """In some rooms, turns walls that nothing stands against into the open edges of a zone."""
    layout, site = examples.layout, examples.site
    walls = relate(bodies(layout), fixtures(site))
    used = ((walls.gap < 0.1) & (walls.cos > 0.9) & layout.present[..., None]).any(1)
    chosen = torch.from_numpy((rng.random((len(used), 1)) < 0.1) & (rng.random(used.shape) < 0.7))
    opened = chosen & ~used & (site.kind == WALL) & (site.half[..., 0] > 1.2)
    return examples._replace(site=site._replace(kind=torch.where(opened, OPEN, site.kind)))


class _Worker:
    current: "_Worker"

    def __init__(self, rooms: Sequence[Room], config: Config, teacher: Path | None, device: torch.device) -> None:
        self.varier, self.plain = Varier(rooms), Engine(Network(config), torch.device("cpu"))
        self.teacher = Engine(load_model(teacher), device) if teacher else None
        _Worker.current = self

    def make(self, sources: np.ndarray, seed: int, taught: bool) -> list[Examples]:
        rng = np.random.default_rng(seed)
        if taught and self.teacher:
            kinds = np.where(rng.random(len(sources)) < 0.4, UNUSUAL, TAUGHT)
            rooms = [self.varier.elsewhere(i, rng, kind == UNUSUAL) for i, kind in zip(sources, kinds, strict=True)]
            jobs = settle(rooms, self.teacher, TEACH, seed, set(np.flatnonzero(kinds == UNUSUAL)))
        else:
            joined = [self.varier.joined(i, rng) for i in sources]
            kinds = np.array([JOINED if room else PLAIN for room in joined])
            rooms = [room or self.varier.similar(i, rng) for i, room in zip(sources, joined, strict=True)]
            jobs = settle(rooms, self.plain, SETTLE, seed)
        kept = [(job.layout, job.site, int(i), int(k)) for job, i, k in zip(jobs, sources, kinds, strict=True) if job]
        return [_open_walls(bucket, rng) for bucket in pack(kept)]


def _start_worker(*arguments: Any) -> None:
    torch.set_num_threads(1)
    _Worker(*arguments)


def _work(task: tuple[np.ndarray, int, bool]) -> list[Examples]:
    return tree_map(torch.Tensor.numpy, _Worker.current.make(*task))


def prepare(
    rooms: Sequence[Room], config: Config, variants: int, seed: int, teacher: Path | None, device: torch.device
) -> list[Examples]:
    """Tries `variants` of each tidy room, on every core, and returns a bucket of examples for each of SHAPES."""
    order = np.random.default_rng(seed).permutation(len(rooms) * variants) % len(rooms)
    chunks = np.array_split(order, max(math.ceil(len(order) / CHUNK), 2 if teacher else 1))
    tasks = [(chunk, seed * len(chunks) + k, teacher is not None and k % 2 > 0) for k, chunk in enumerate(chunks)]
    setup = rooms, config, teacher, device
    if len(tasks) <= 2:
        made = [_Worker(*setup).make(*task) for task in tasks]
    else:
        workers = min(os.cpu_count() or 1, len(tasks), 16)
        with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, setup) as pool:
            made = tree_map(
                torch.from_numpy, list(tqdm(pool.map(_work, tasks), "Making variants", len(tasks), mininterval=5))
            )
    return [tree_map(lambda *parts: torch.cat(parts), *(buckets[k] for buckets in made)) for k in range(len(SHAPES))]
