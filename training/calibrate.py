"""Brings what the model puts in a room back to the designers' mix.

Cleaning the training rooms drops the pieces that collide most, and guidance adds seats. So after training, each room
type gets a bias for each category, apart for raw and for finished rooms, and a factor for a finished room's count.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor
from tqdm import tqdm

from ..core.engine import Engine
from ..core.errors import RoomError
from ..core.jobs import Task, plan_job, split, wing_tasks
from ..core.model.network import Network
from ..core.options import Options
from ..core.request import make_request
from ..core.room import Room
from ..core.search import FULL, RAW, WING, Plan, search
from ..core.steps import finished

ROUNDS, MOST_ROOMS = 10, 3000
PRIOR = 6.0  # pieces added to both sides of each ratio, so that a rare category's bias stays near 0


def calibrate(network: Network, rooms: Sequence[Room], device: torch.device) -> None:
    """Fits `category_bias` and `count_scale` to designers' rooms as they were drawn."""
    config, engine = network.config, Engine(network, device)
    requests, wanted = [], torch.zeros_like(network.category_bias[0])
    for room in rooms[:MOST_ROOMS]:
        try:
            request = make_request(replace(room, objects=(), prompt=None), Options(), config, None)
        except RoomError:
            continue
        requests.append(request)
        for name, count in Counter(p.category for p in room.objects if p.category in config.categories).items():
            wanted[config.room_types.index(request.room.room_type or "") + 1, config.categories.index(name) + 1] += (
                count
            )
    tasks = [task for request in requests for task in split(request, Options(), config.categories)]

    def drawn(some: Sequence[Task], seed: int, plan: Plan) -> Tensor:
        jobs = [plan_job(task, seed, Options(raw=plan.how == "raw"), network, None) for task in some]
        finished(search(jobs, engine, plan))
        if plan is FULL:
            whole = [(task, job) for task, job in zip(some, jobs, strict=True) if task.zone.room is task.request.room]
            wings = [wing for task, job in whole for wing in wing_tasks(task.request, [*job.pieces.values()])]
            extra = [plan_job(wing, seed, Options(), network, None) for wing in wings]
            finished(search(extra, engine, WING))
            jobs += extra
        counts = torch.zeros_like(wanted)
        for job in jobs:
            counts[job.site.room_type[0]] += job.layout.category[job.layout.present].bincount(minlength=counts.shape[1])
        return counts

    def shortfall(want: Tensor, got: Tensor) -> Tensor:
        return ((want + PRIOR) / (got + PRIOR)).log()

    # The search leaves some kinds out, and wings add others. That is measured once; the rounds only draw categories.
    kept, listed = (drawn(tasks[::2], ROUNDS, plan).sum(0) for plan in (FULL, FULL._replace(rounds=())))
    surviving = shortfall(kept, listed).exp()
    for seed in tqdm(range(ROUNDS), "Calibrating"):
        pace = min(1.0, 5 / (seed + 1))  # later rounds average out the noise of sampling
        for raw in (False, True):
            got = drawn(tasks, seed, (RAW if raw else FULL)._replace(rounds=())) * (1 if raw else surviving)
            more = shortfall(wanted.sum(1), got.sum(1))
            # Never under 1, or large rooms would pay for the least count that small ones are given.
            network.count_scale.mul_(1 if raw else (pace * more).exp()).clamp_(min=1)
            # What one type may not have, such as a nightstand with no bed, the others make up for.
            got = got * more.exp()[:, None]
            lacking = shortfall(wanted, got) + shortfall(wanted.sum(0), got.sum(0))
            network.category_bias[int(raw)] += 0.6 * pace * lacking * (got > 0)
