"""Turns a request into jobs for the search, one for each zone, and their results back into pieces."""

import math
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
import shapely
import torch

from .brief import ROOM_RELATIONS
from .categories import BEDS, CATEGORIES, DINERS, ESSENTIALS, tagged
from .encode import encode_layout, encode_site, frame_of
from .errors import RoomError
from .geometry import floor_polygon, footprints
from .model.network import TEXT_WIDTH, Network
from .options import Options
from .refine.relations import truth
from .request import MAX_ASKED, Request, is_new, sketch
from .room import Opening, Piece
from .search import Job
from .tensors import KIND, PAIR_WISHES, SIZE, Site
from .text import Clip
from .wings import bare_wings
from .zones import GUESTS, Zone, divide

MAX_FIXTURES, MAX_ADDED, NEVER = 200, 40, -1e4
FEWEST = 3  # as in the designers' rooms; cleaning them for training leaves some with two


@dataclass
class Task:
    """A zone's share of a request. Its job's slots are the `objects`, then the `items`, then the model's own."""

    request: Request
    zone: Zone
    main: bool
    objects: list[int]  # indices in the request's room
    items: list[int]  # indices in its brief
    obstacles: list[Piece]
    attempt: int = 0  # each later one asks for less
    job: Job = field(init=False)

    def slots(self) -> dict[int, int]:
        """The slot of each item of the brief that is in this zone."""
        slots = {i: len(self.objects) + k for k, i in enumerate(self.items)}
        items = enumerate(self.request.brief.items)
        return slots | {i: self.objects.index(item.existing) for i, item in items if item.existing in self.objects}

    def wishes(self) -> list[tuple[int, str, tuple[int, ...]]]:
        """(index of the relation, "room" or "pair", where it stands in that tensor), for those that can be judged."""
        slots = self.slots()
        found: list[tuple[int, str, tuple[int, ...]]] = []
        for k, relation in enumerate(self.request.brief.relations):
            anchors = [i for i in (relation.anchor, relation.other) if i is not None]
            if all(i in slots for i in (relation.subject, *anchors)):
                row = slots[relation.subject]
                if relation.kind in ROOM_RELATIONS and self._can_have(relation.kind):
                    found.append((k, "room", (0, row, ROOM_RELATIONS.index(relation.kind))))
                elif relation.kind in PAIR_WISHES:
                    found += [
                        (k, "pair", (0, row, slots[i], PAIR_WISHES.index(relation.kind)))
                        for i in anchors
                        if slots[i] != row
                    ]
        return found

    def _can_have(self, kind: str) -> bool:
        thing = kind.partition("_")[2]
        return thing not in ("door", "window") or any(o.kind == thing for o in self.zone.room.openings or ())

    def kept_relations(self) -> set[int]:
        wishes = self.wishes()
        holds = truth(self.job.layout, self.job.site) if wishes and self.job.faults[3].any() else None
        return {k for k, *_ in wishes} - {k for k, which, at in wishes if holds and not getattr(holds, which)[at]}


def split(request: Request, options: Options, categories: list[str]) -> list[Task]:
    room = request.room
    new = [i for i, item in enumerate(request.brief.items) if is_new(item) and options.mode != "rearrange"]
    zones = divide(room, together=bool(new or request.loose))
    floors = [floor_polygon(zone.room) for zone in zones]
    homes = [
        shapely.distance(floors, shapely.Point(p.location[:2])).argmin() if len(zones) > 1 else 0 for p in room.objects
    ]
    tasks = []
    for k, zone in enumerate(zones):
        mine = [i for i, piece in enumerate(room.objects) if homes[i] == k and piece.category in categories]
        items = new if k == 0 else []
        if (asked := len(request.loose.intersection(mine)) + len(items)) > MAX_ASKED:
            raise RoomError(
                f"{asked} pieces are to be placed together, and the limit is {MAX_ASKED}: pin or remove some"
            )
        # The network sees the largest of a crowd of pieces that stay; the others are only in the way.
        mine = sorted(
            sorted(mine, key=lambda i: (i not in request.loose, -math.prod(room.objects[i].size)))[:MAX_ASKED]
        )
        others = [piece for i, piece in enumerate(room.objects) if i not in mine and i not in request.loose]
        obstacles = _obstacles(zone, others)
        crowds = {"obstacles": obstacles, "holes": zone.room.holes, "doors and windows": zone.room.openings or ()}
        for name, crowd in crowds.items():
            if len(crowd) > MAX_FIXTURES:
                raise RoomError(f"{len(crowd)} {name} stand close together, and the limit is {MAX_FIXTURES}: join some")
        if options.mode != "rearrange" or request.loose.intersection(mine):
            tasks.append(Task(request, zone, k == 0, mine, items, obstacles))
    return tasks


def wing_tasks(request: Request, pieces: list[Piece]) -> list[Task]:
    """For what the room's `pieces`, both given and new, leave bare."""
    zones = bare_wings(replace(request.room, objects=tuple(pieces)))
    return [Task(request, zone, False, [], [], _obstacles(zone, pieces)) for zone in zones]


def _obstacles(zone: Zone, pieces: list[Piece]) -> list[Piece]:
    """Those of the pieces, and of the pinned decor on the walls, that are in or next to the zone."""
    hung = [p for p in zone.room.decor if p.pinned and p.support is None and p.category in ("painting", "mirror", "tv")]
    near = shapely.dwithin(floor_polygon(zone.room), footprints(pieces + hung), 0.5) | (not zone.room.floor)
    return list(compress(pieces + hung, near))


def plan_job(task: Task, seed: int, options: Options, network: Network, clip: Clip | None) -> Job:
    request, room, config = task.request, task.zone.room, network.config
    items = [request.brief.items[i] for i in task.items]
    given = [request.room.objects[i] for i in task.objects] + [
        sketch(item, "low" if task.attempt else "usual") for item in items
    ]
    frame, floored = frame_of(room), bool(room.floor)
    site = encode_site(
        room,
        task.obstacles,
        frame,
        config.room_types,
        floor_polygon(request.room) if room is not request.room else None,
    )
    # Rooms that share a seed get unrelated random numbers, keyed on what moving or turning a floor leaves alone.
    key = seed, round(float(site.area) * 20), len(room.floor), round(float(site.extent.max()) * 20), task.attempt
    shut, foreign = _kept_out(task, given, float(site.area), options, config.categories)
    choices, spare = _additions(task, given, shut | foreign, site, np.random.default_rng(key), options, network)
    if task.attempt:  # the smallest of each essential kind
        given += [
            Piece(name, (0, 0, 0), CATEGORIES[name].low)
            for name in (min(c, key=lambda n: math.prod(CATEGORIES[n].low[:2])) for c in choices)
        ]
        choices = []
    layout = encode_layout(given, frame, config.categories, len(choices) + spare)

    known = layout.known.numpy()[0]
    known[: len(given), KIND] = True
    for slot, i in enumerate(task.objects):
        known[slot, SIZE if i in request.loose else slice(None)] = True
    known[len(task.objects) : len(given), 3:5] = task.attempt > 0
    open_slots = dict(enumerate(choices, len(given)))
    for slot, item in enumerate(items, len(task.objects)):
        known[slot, SIZE] |= [size is not None for size in item.size]
        if item.alternatives and not known[slot, SIZE].any():
            layout.category[0, slot], open_slots[slot] = 0, (item.category, *item.alternatives)
    bias = np.tile(network.category_bias[int(options.raw), site.room_type[0]].numpy(), (len(known), 1))
    bias[len(given) + len(choices) :, 1:] += [NEVER * (name in foreign) for name in config.categories]
    for slot, names in open_slots.items():
        bias[slot, 1:] += [0 if name in names else NEVER for name in config.categories]
    for _, which, at in task.wishes():
        getattr(layout, f"{which}_wish")[at] = True

    text = None
    reads = network.text_mean.any()  # a network that was trained without sentences would only be misled
    if (
        clip
        and reads
        and (said := {slot: s for i, slot in task.slots().items() if (s := request.brief.items[i].sentence)})
    ):
        text = torch.zeros(1, len(known), TEXT_WIDTH)
        text[0, list(said)] = torch.from_numpy(clip.embed(list(said.values())))
    return Job(
        layout,
        site,
        frame,
        key,
        task.zone.reach if floored else None,
        room.openings or (),
        given,
        task.obstacles,
        bias,
        text,
        shut,
    )


def _kept_out(
    task: Task, given: list[Piece], area: float, options: Options, categories: list[str]
) -> tuple[frozenset[str], frozenset[str]]:
    """What the model may not add: the categories whose slot then stays empty, and those that it replaces."""
    request, room = task.request, task.zone.room
    has_bed = not task.main or any(piece.category in BEDS for piece in request.room.objects)
    shut = request.brief.closed | (BEDS if has_bed else set())
    if task.zone.menu is not None:
        return shut, frozenset(categories) - task.zone.menu
    if room.room_type not in ESSENTIALS or options.raw:
        return shut, frozenset()
    shut |= {"double_bed"} if room.room_type == "kids_room" else set()
    # A main piece that is foreign to the room never comes unasked, but for a guest that designers often invite.
    guest, needed = GUESTS.get(room.room_type, ("", 0.0))
    if guest and (task.items or task.attempt or room is not request.room or area < needed):
        has_table = any(piece.category == "dining_table" for piece in given)
        shut |= {guest} if has_table or guest != "dining_table" else {guest, *DINERS}
    return shut, tagged("main").difference([guest], *ESSENTIALS[room.room_type])


def _additions(
    task: Task,
    given: list[Piece],
    shut: frozenset[str],
    site: Site,
    rng: np.random.Generator,
    options: Options,
    network: Network,
) -> tuple[list[tuple[str, ...]], int]:
    """The choice of categories for each essential piece that the room lacks, and how many more the model adds."""
    if not task.request.fill or task.attempt > 1:
        return [], 0
    had, groups = {piece.category for piece in given}, ESSENTIALS.get(task.zone.room.room_type or "", ())
    choices = (tuple(name for name in group if name not in shut) for group in groups if not had.intersection(group))
    lacking = [choice for choice in choices if choice and not options.raw]
    if task.attempt:
        return lacking, FEWEST * bool(lacking)
    category = torch.tensor([[0, *(network.config.categories.index(piece.category) + 1 for piece in given)]])
    logits = network.count(category, site)[0].numpy()
    count = float((logits + rng.gumbel(size=len(logits))).argmax())
    if not options.raw:
        count *= float(network.count_scale[site.room_type[0]])
        count = max(count, _least(task.zone.room.room_type, float(site.area)) - len(given))
    count = max(count, 0 if given else FEWEST) * options.density
    count = min(max(int(count + rng.random()), 0 if given else 1), MAX_ADDED)
    return lacking, max(count - len(lacking), 0)


def _least(room_type: str | None, area: float) -> float:
    """How many pieces a finished room has at least. Some designers leave theirs nearly bare."""
    fifth = 2 if room_type in ("study", "kids_room") else 3  # square metres a piece; a double bed takes more
    return max(min(area / 2, 4), min(area / fifth, 5), min(area / 3.6, 12))


def retry(task: Task) -> bool:
    """Whether a task whose best layout is broken can ask for less, which it then does."""
    failed = [i for k, i in enumerate(task.items) if task.job.faults[0, len(task.objects) + k]]
    if (
        len(task.job.layout.present.nonzero()) == len(task.objects)
        or task.attempt > 3
        or (task.attempt > 1 and not failed)
    ):
        return False
    if task.attempt:
        task.items = [i for i in task.items if i not in failed]
    task.attempt += 1
    return True


def with_floor(request: Request, pieces: list[Piece], raw: bool) -> Request:
    """Gives a room that has no floor a rectangle that fits a sample, with the openings that its prompt speaks of."""
    corners = np.array([piece.corners() for piece in (*pieces, *request.room.objects)] or [((-1.5, -1.5), (1.5, 1.5))])
    low, high = corners.min((0, 1)), corners.max((0, 1))
    if not raw:
        taken = sum(piece.size[0] * piece.size[1] for piece in pieces if piece.location[2] < 1)
        size = np.maximum(high - low + 0.4, 3.0)
        size = np.ceil(size * max(math.sqrt(taken / 0.33 / size.prod()), 1) * 10) / 10
        middle = (low + high) / 2 * bool(request.room.objects)
        low, high = middle - size / 2, middle + size / 2
    (x0, y0), (x1, y1) = low.round(3).tolist(), high.round(3).tolist()
    openings = request.room.openings
    if openings is None and any(r.kind.endswith(("door", "window")) for r in request.brief.relations):
        x = (x0 + x1) / 2
        openings = (
            Opening("door", (x0 + 0.2, y0), (x0 + 1.1, y0), 0, 2.1),
            Opening("window", (x - 0.75, y1), (x + 0.75, y1), 0.9, 2.2),
        )
    return replace(
        request, room=replace(request.room, floor=((x0, y0), (x1, y0), (x1, y1), (x0, y1)), holes=(), openings=openings)
    )
