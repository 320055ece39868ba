"""Selection: rounds of candidates for each room, until one has no fault.

A room's candidates share their categories, so picking among them does not favour sparse rooms. Later rounds keep
what is right in the best so far and draw the rest again. Pieces are left out last, and only ones that nobody asked for.
"""

from collections import defaultdict
from collections.abc import Collection, Generator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from shapely.geometry import Polygon
from torch import Tensor

from .boxes import bodies, relate
from .categories import HANGING
from .encode import Frame, decode_layout
from .engine import Engine, schedule
from .model.sampler import daring
from .refine.judge import essential
from .refine.walkways import check_access
from .room import Opening, Piece
from .tensors import SIZE, Layout, Site, among, each, join, take, widen

# How a candidate comes from the best so far: as it is, all drawn again, the faulty pieces drawn again, those and
# their neighbours, those moved a little and made smaller, one of them left out, or all of them.
KEEP, FRESH, REDO, WIDEN, SHIFT, DROP, CLEAR = range(7)
FURTHEST_SHIFT, MOST_SHRUNK = 0.7, 0.15  # metres, and of the sizes that the model chose
COSTS = np.array([100, 12, 3, 5])  # of a piece that is broken, awkward or odd, and of an unmet relation
LEFT_OUT = 2.0, 2.9  # of a piece, and of one that is most missed; an odd one had better go
MISSED = frozenset({"wardrobe", "nightstand", "chair", "dining_chair", "coffee_table", "tv_stand"})


class Plan(NamedTuple):
    how: str
    rounds: tuple[tuple[int, ...], ...]
    patience: int = 99  # after this many rounds only a room that is still broken goes on
    good_enough: float = np.inf  # a faultless room that costs more is drawn afresh in the next two rounds


RAW = Plan("raw", ((FRESH,),))
FULL = Plan(
    "full",
    (
        (FRESH,) * 3,
        (REDO, WIDEN, FRESH),
        (REDO, WIDEN, FRESH, FRESH),
        (DROP, REDO, WIDEN, FRESH),
        (DROP, CLEAR, WIDEN, FRESH),
        (DROP, CLEAR, WIDEN, FRESH),
        *[(DROP, DROP, CLEAR, *[SHIFT] * 9)] * 2,  # these need no network, so many cost little
        *[(CLEAR, DROP, REDO, WIDEN, FRESH, FRESH, FRESH, FRESH)] * 6,
    ),
    patience=8,
    good_enough=0.95,
)
WING = FULL._replace(rounds=FULL.rounds[: FULL.patience])
GENTLE = Plan("gentle", ((KEEP,), (KEEP,), *[(REDO,) * 4] * 3, *[(REDO, WIDEN, WIDEN, WIDEN)] * 3), patience=2)
LEAST = Plan("least", ((KEEP,),))


@dataclass
class Job:
    """One layout to find. The first slots hold the `given` pieces."""

    layout: Layout
    site: Site
    frame: Frame
    seed: tuple[int, ...]
    floor: Polygon | None = None
    openings: Sequence[Opening] = ()
    given: Sequence[Piece] = ()
    obstacles: Sequence[Piece] = ()
    logit_bias: np.ndarray | None = None  # [N, C], for the masked categories
    text: Tensor | None = None  # [1, N, 512]
    shut: Collection[str] = ()  # categories that the model may not add
    # The best so far.
    pieces: dict[int, Piece] = field(default_factory=dict)
    faults: np.ndarray = field(default_factory=lambda: np.zeros((4, 0)))  # [4, N], in the order of COSTS
    cost: float = np.inf

    @property
    def broken(self) -> bool:
        return bool(self.faults[0].any())


def search(jobs: Sequence[Job], engine: Engine, plan: Plan) -> Generator[float, None, None]:
    """Leaves each job with its best layout, and yields the share that is done."""
    groups = defaultdict(list)
    for job in jobs:
        shape = engine.shape(job.layout.present.shape[1], job.site.kind.shape[1])
        groups[shape, job.text is None].append(job)
    done = 0
    for (shape, _), group in groups.items():
        for left in _search_alike(group, shape, engine, plan):
            yield (done + len(group) - left) / len(jobs)
        done += len(group)


def _draw(jobs: Sequence[Job], stage: int, kind: str, shape: tuple[int, ...]) -> Tensor:
    """Random numbers [B, *shape] from each job's own generator."""
    draws = [getattr(np.random.default_rng([*job.seed, stage, len(kind)]), kind)(size=shape) for job in jobs]
    return torch.from_numpy(np.array(draws, np.float32))


def _search_alike(jobs: list[Job], shape: tuple[int, int], engine: Engine, plan: Plan) -> Generator[int, None, None]:
    slots, names, steps = shape[0], engine.network.config.categories, len(schedule(plan.how).times)
    for job in jobs:
        if (job.layout.present.shape[1], job.site.kind.shape[1]) != shape:
            job.layout, job.site = widen(job.layout, job.site, *shape)
        job.faults = np.zeros((4, slots))
    asked, site = join([job.layout for job in jobs]), join([job.site for job in jobs])
    bias = _draw(jobs, 0, "gumbel", (slots, len(names) + 1))
    for row, job in enumerate(jobs):
        if job.logit_bias is not None:
            bias[row, : len(job.logit_bias)] += torch.from_numpy(job.logit_bias)
    shut = torch.tensor([[name in job.shut for name in ("", *names)] for job in jobs])
    category = engine.reveal(asked, site, bias, shut, _draw(jobs, 0, "standard_normal", (slots, 7)), plan.how)
    asked = asked._replace(category=category, present=asked.present & (category > 0))
    for row, job in enumerate(jobs):
        job.layout = take(asked, slice(row, row + 1))

    active, worth = list(range(len(jobs))), torch.tensor(LEFT_OUT)[among(asked, MISSED).long()]
    for stage, recipes in enumerate(plan.rounds, 1):
        yield len(active)
        going, count = [jobs[row] for row in active], len(recipes)
        rows = torch.tensor(active).repeat_interleave(count)
        start = take(join([job.layout for job in going]), torch.arange(len(going)).repeat_interleave(count))
        faulty = torch.from_numpy(np.array([job.faults.any(0) for job in going])).repeat_interleave(count, 0)
        dice = _draw(going, stage, "random", (count, slots)).flatten(0, 1)
        start = _start(start, asked.present[rows], faulty, torch.tensor(recipes * len(going))[:, None], dice)
        text = eps = None
        if {FRESH, REDO, WIDEN} & set(recipes):
            eps = _draw(going, stage, "standard_normal", (count, steps, slots, 7)).flatten(0, 1)
            eps = daring(eps) if stage > 1 and plan.how == "full" else eps
            if texts := [job.text for job in going if job.text is not None]:
                text = torch.cat([torch.nn.functional.pad(t, (0, 0, 0, slots - t.shape[1])) for t in texts])
                text = text.repeat_interleave(count, 0)
        layouts, verdict = engine.propose(start, asked.known[rows], take(site, rows), text, eps, plan.how)
        faults = torch.stack([fault.long() for fault in verdict[:4]], 1).numpy()
        lost = (asked.present[rows] & ~layouts.present) * worth[rows]
        costs = faults.sum(-1) @ COSTS + (lost.sum(-1) + verdict.discomfort).numpy().round(2)
        before = {row: jobs[row].cost for row in active}
        for k, job in enumerate(going):
            for row in k * count + costs[k * count : (k + 1) * count].argsort(kind="stable"):
                if costs[row] < job.cost or recipes == (KEEP,):
                    _consider(job, take(layouts, slice(row, row + 1)), faults[row], costs[row], names, plan)
        # A prompt may ask the impossible, so a late round that brings it no nearer is the last one spent on that.
        hopeful = {row for row in active if stage < 4 or jobs[row].faults[:3].any() or jobs[row].cost < before[row] - 1}
        active = [
            row
            for row in active
            if jobs[row].broken
            or (jobs[row].faults.any() and row in hopeful and stage < plan.patience)
            or (jobs[row].cost > plan.good_enough and stage < 3)
        ]
        if not active:
            return


def _start(best: Layout, wanted: Tensor, faulty: Tensor, recipe: Tensor, dice: Tensor) -> Layout:
    """The layouts that the candidates start from: the best so far, with what stays marked as known."""
    recipe = torch.where(faulty.any(-1, keepdim=True) | (recipe == KEEP), recipe, FRESH)
    gap = torch.where(faulty[:, None], relate(bodies(best), bodies(best)).gap, 99.0).amin(-1)
    spare = best.present & ~essential(best)
    # Where only pieces that have to stay are at fault, a spare one near them makes way.
    rank = torch.where(spare, gap.clamp(min=0) + 2 * dice - 9.0 * faulty + 3.0 * among(best, HANGING), 999.0)
    one = spare & (rank == rank.amin(-1, keepdim=True))
    gone = one & (recipe >= DROP) | spare & faulty & (recipe == CLEAR)
    again = (recipe == FRESH) | faulty & (recipe == REDO) | (gap < 0.3 + dice) & (recipe == WIDEN)
    again = again | among(best, HANGING) & (recipe == WIDEN)
    present = torch.where(recipe == FRESH, best.present | wanted & (dice[:, :1] < 0.5), best.present & ~gone)
    shifted = (gap < 0.45) & (recipe == SHIFT) & ~best.fixed
    position = best.position + shifted[..., None] * FURTHEST_SHIFT * (2 * dice[:, None, :2] - 1)
    smaller = (shifted[..., None] & ~best.known[..., SIZE]) * torch.tensor([1, 1, 0]) * dice[:, None, 2:3]
    size, known = best.size * (1 - MOST_SHRUNK * smaller), best.known | (present & ~again)[..., None]
    return best._replace(present=present, position=position, size=size, known=known)


def _consider(job: Job, layout: Layout, faults: np.ndarray, cost: float, names: Sequence[str], plan: Plan) -> None:
    """Adds the faults that only the true outline shows, and keeps the candidate if it is still the best."""
    pieces = decode_layout(layout, job.frame, names, job.given)
    if job.floor is not None and plan is not RAW and not faults[0].any():
        fixed = layout.fixed[0].tolist()
        loose = {slot: piece for slot, piece in pieces.items() if not fixed[slot]}
        held = [piece for slot, piece in pieces.items() if fixed[slot]]
        for row, blamed in enumerate(check_access(job.floor, job.openings, loose, [*held, *job.obstacles])):
            cost += COSTS[row] * sum(not faults[row, slot] for slot in blamed)
            faults[row, list(blamed)] = 1
    if cost < job.cost:
        job.layout, job.pieces, job.faults, job.cost = each(torch.clone, layout), pieces, faults, cost
