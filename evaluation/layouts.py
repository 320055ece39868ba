"""The layout report: each task's results against the designers' rooms, for each room type."""

import random
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..core.options import Mode, Options
from ..core.room import Room
from .copies import Originals
from .metrics import box_figures, category_kl, mean
from .pictures import NETWORK, Features, picture_figures
from .running import Row, furnish_all, table

# name: (title, mode, how many of the designers' objects are given)
TASKS: dict[str, tuple[str, Mode, int | None]] = {
    "synthesis": ("Synthesis", "generate", 0),
    "complete-1": ("Completion from 1 object", "complete", 1),
    "complete-3": ("Completion from 3 objects", "complete", 3),
    "arrangement": ("Arrangement", "rearrange", None),
    "floor-free": ("Floor-free synthesis", "generate", 0),
}
ALL = "all"


def task_input(room: Room, task: str, seed: int) -> Room:
    """What the model is shown of a designers' room."""
    count, pieces = TASKS[task][2], [replace(piece, pinned=False) for piece in room.objects]
    if count is not None:
        pieces = random.Random(seed).sample(pieces, min(count, len(pieces)))
    given = replace(room, objects=tuple(pieces), decor=(), prompt=None, seed=seed)
    if task == "floor-free":  # a prompt that names only the room's type stands in for the floor
        return replace(given, floor=(), holes=(), openings=None, prompt=(room.room_type or "").replace("_", " "))
    return given


@dataclass
class LayoutReport:
    """`reference` are the held-out rooms, each with a type and an id of its own."""

    reference: Sequence[Room]
    training: Sequence[Room]
    options: Options
    features: Features | None
    _seen: dict[Hashable, np.ndarray] = field(default_factory=dict)

    @cached_property
    def originals(self) -> Originals:
        return Originals(self.training)

    def tables(self, tasks: Sequence[str], stages: Sequence[str]) -> Iterator[str]:
        yield f"{len(self.reference)} rooms, {self.options.count} layout(s) of each." + (
            f" FID, KID and CA are on the features of timm/{NETWORK}.\n" if self.features else "\n"
        )
        for task in tasks:
            yield table(TASKS[task][0], list(self._rows(task, stages)))

    def _rows(self, task: str, stages: Sequence[str]) -> Iterator[Row]:
        floors = task != "floor-free"
        # Each room has seeds of its own, or those without a floor would all come out alike.
        first, count = (self.options.seed or 0) * len(self.reference), self.options.count
        given = [task_input(room, task, (first + i) * count) for i, room in enumerate(self.reference)]
        options = replace(self.options, seed=None, mode=TASKS[task][1], decor=False, clip=False)
        made = {stage: furnish_all(given, replace(options, raw=stage == "raw"), f"{task}, {stage}") for stage in stages}
        types = sorted({room.room_type or "" for room in self.reference})
        for room_type in (ALL, *types) if len(types) > 1 else types:
            reference, training, *results = (
                [room for room in rooms if room_type in (ALL, room.room_type)]
                for rooms in (self.reference, self.training, *made.values())
            )
            yield {"room type": room_type, "layouts": "designers"} | self._designers(reference, training, floors)
            for stage, rooms in zip(stages, results, strict=True):
                good = [room for room in rooms if not room.error]
                row: dict[str, str | int | float] = {"room type": room_type, "layouts": stage, "n": len(good)}
                row["failed"] = len(rooms) - len(good)
                if good:
                    row |= box_figures(good, reference, floors=floors) | self._against(good, reference, floors)
                    row |= self._copies(good)
                yield row

    def _designers(self, reference: list[Room], training: list[Room], floors: bool) -> dict[str, str | int | float]:
        """The held-out rooms' own figures, and as the distances' floor those of as many other designers' rooms."""
        rng, wanted = random.Random(0), len(reference) * self.options.count
        if training:
            others, against = rng.sample(training, min(wanted, len(training))), reference
        else:
            shuffled = rng.sample(reference, len(reference))
            others, against = shuffled[::2], shuffled[1::2] or shuffled
        own = box_figures(reference, reference, floors=floors)
        own["KL x 0.01"] = 100 * category_kl(others, against)
        return {
            "n": len(reference),
            "failed": 0,
            **own,
            **self._against(others, against, floors),
            **self._copies(reference),
        }

    def _against(self, rooms: list[Room], reference: list[Room], floors: bool) -> dict[str, float]:
        if self.features is None:
            return {}
        names = [room.id for room in (*rooms, *reference)]
        return picture_figures(self._look(rooms, floors), self._look(reference, floors), names)

    def _look(self, rooms: list[Room], floors: bool) -> np.ndarray:
        """Each room is drawn once, though it is in several rows."""
        assert self.features is not None
        keys = [
            (room.floor, tuple((p.category, p.location, p.size, p.yaw) for p in room.objects), floors) for room in rooms
        ]
        if new := {key: room for key, room in zip(keys, rooms, strict=True) if key not in self._seen}:
            self._seen.update(zip(new, self.features(list(new.values()), floor=floors), strict=True))
        return np.array([self._seen[key] for key in keys])

    def _copies(self, rooms: list[Room]) -> dict[str, float]:
        return {"copies %": 100 * mean([self.originals.copied_by(room) for room in rooms])} if self.training else {}
