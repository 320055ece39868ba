"""The one way from rooms to furnished rooms. The panel, the command line and the Python API all call it."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace

from .assets import choose_assets
from .batch import seeds
from .brief import Brief
from .categories import ESSENTIALS
from .decor import choose_style, decorate, refit_decor
from .engine import Engine, get_engine
from .errors import PromptError, RoomError
from .geometry import floor_polygon
from .jobs import Task, plan_job, retry, split, wing_tasks, with_floor
from .model.device import choose_device
from .options import Options
from .outline import label
from .refine.walkways import check_access
from .request import Request, check_options, make_request
from .room import Piece, Reading, Room
from .search import FULL, GENTLE, LEAST, RAW, WING, Plan, search
from .steps import finished
from .text import Clip, load_clip

Steps = Generator[float, None, list[Room]]
FALLBACKS = (
    (GENTLE, "No other arrangement fits, so the room was only tidied"),
    (LEAST, "The room is too full to tidy, so pieces were only moved where they overlapped"),
)


def furnish(rooms: Sequence[Room], options: Options) -> list[Room]:
    """`options.count` results for each room, in order. One that fails has `error`, and is otherwise as given."""
    return finished(furnish_steps(rooms, options))


def furnish_steps(rooms: Sequence[Room], options: Options) -> Steps:
    """`furnish`, yielding its progress from 0 to 1."""
    engine = get_engine(options.weights, choose_device(options.device)[0])
    check_options(options, engine.network.config)
    try:
        return (yield from _furnish(rooms, options, engine))
    except RuntimeError as fault:
        if engine.device.type == "cpu":
            raise
        cause = "ran out of memory" if "out of memory" in str(fault) else f"failed ({str(fault).splitlines()[0]})"
    finally:
        engine.release()
    results = yield from furnish_steps(rooms, replace(options, device="cpu"))
    return [replace(room, notes=(*room.notes, f"The GPU {cause}, so the CPU made this room")) for room in results]


@dataclass
class _Work:
    """One result in the making."""

    given: Room
    request: Request | None = None
    tasks: list[Task] = field(default_factory=list)
    extras: list[Piece] = field(default_factory=list)  # in the wings that the tasks left bare


def _furnish(rooms: Sequence[Room], options: Options, engine: Engine) -> Steps:
    config, works = engine.network.config, []
    prompted = any((room.prompt if options.prompt is None else options.prompt) for room in rooms)
    clip = load_clip(options) if prompted else None
    for room in rooms:
        request = error = None
        try:
            request = make_request(room, options, config, clip)
        except (RoomError, PromptError) as fault:
            error = str(fault)
        works += [
            _Work(replace(room, seed=seed, error=error, notes=(), reading=None), request)
            for seed in seeds(room.seed, options)
        ]

    def lay_out(chosen: list[_Work], plan: Plan) -> Generator[float, None, None]:
        for work in chosen:
            try:
                work.tasks = split(work.request, options, config.categories) if work.request else []
            except RoomError as fault:
                work.given, work.request = replace(work.given, error=str(fault)), None
        pending = [(work.given.seed or 0, task) for work in chosen for task in work.tasks]
        progress = 0.0
        while pending:
            for seed, task in pending:
                task.job = plan_job(task, seed, options, engine.network, clip)
            for share in search([task.job for _, task in pending], engine, plan):
                yield (progress := max(progress, 0.95 * share))
            pending = [(seed, task) for seed, task in pending if plan is FULL and task.job.broken and retry(task)]

    bare = [work for work in works if work.request and not work.request.room.floor]
    yield from (0.0 for _ in lay_out(bare, RAW))
    for work in bare:
        if work.request:
            work.request = with_floor(
                work.request, [p for task in work.tasks for p in task.job.pieces.values()], options.raw
            )
    plan = RAW if options.raw else GENTLE if options.gentle and options.mode == "rearrange" else FULL
    yield from lay_out([work for work in works if not (options.raw and work.tasks)], plan)
    if options.mode == "rearrange" and not options.raw:  # a very full room may only fit much as it stands
        for milder, note in FALLBACKS[plan is GENTLE :]:
            stuck = [work for work in works if any(task.job.broken for task in work.tasks)]
            yield from (0.95 for _ in lay_out(stuck, milder))
            for work in stuck:
                work.given = replace(work.given, notes=(note,))
    if plan is FULL and options.density >= 1:
        yield from (0.95 for _ in _fill_wings(works, options, engine))
    results = []
    for work in works:
        try:
            results.append(_result(work, work.request, options, clip) if work.request else work.given)
        except RoomError as fault:
            results.append(replace(work.given, error=str(fault)))
        yield 0.95 + 0.05 * len(results) / len(works)
    return results


def _fill_wings(works: list[_Work], options: Options, engine: Engine) -> Generator[float, None, None]:
    """Furnishes each bare wing on its own, and keeps what has no fault and is in nobody's way."""
    wings = []
    for work in works:
        if (request := work.request) and request.fill and not any(t.job.faults[:2].any() for t in work.tasks):
            pieces = _gather(work, request, options)[0]
            wings += [(work, pieces, task) for task in wing_tasks(request, pieces)]
    jobs = [plan_job(task, work.given.seed or 0, options, engine.network, None) for work, _, task in wings]
    yield from search(jobs, engine, WING)
    for (work, pieces, task), job in zip(wings, jobs, strict=True):
        room = task.request.room
        faults = check_access(floor_polygon(room), room.openings or (), job.pieces, pieces + work.extras)
        if not job.faults.any() and not any(faults):
            work.extras += job.pieces.values()


def _gather(work: _Work, request: Request, options: Options) -> tuple[list[Piece], Brief, list[str]]:
    """The zones' pieces after the kept ones, the brief with each item's place among them, and what it asks in vain."""
    objects, brief, kept = list(request.room.objects), request.brief, set()
    items = list(brief.items)
    for task in work.tasks:
        job = task.job
        if job.broken and not options.raw:
            names = ", ".join(dict.fromkeys(label(piece) for slot, piece in job.pieces.items() if job.faults[0, slot]))
            raise RoomError(f"The pieces cannot all fit: no place was found for {names}. Remove or unpin some")
        places = dict(enumerate(task.objects))
        for slot, piece in job.pieces.items():
            if slot in places:
                objects[places[slot]] = piece
            else:
                places[slot] = len(objects)
                objects.append(piece)
        for i, slot in task.slots().items():
            items[i] = replace(items[i], existing=places[slot])
        kept |= task.kept_relations()
    placed = [item.existing is not None and not item.decor for item in items]
    why = "is not in the room" if options.mode == "rearrange" else "does not fit"
    unmet = [f"{(i.name or i.category).replace('_', ' ')} {why}" for i in items if i.existing is None and not i.decor]
    for k, relation in enumerate(brief.relations):
        parties = [i for i in (relation.subject, relation.anchor, relation.other) if i is not None]
        if k not in kept and all(placed[i] for i in parties):
            unmet.append(brief.phrase(relation))
    return objects + work.extras, replace(brief, items=tuple(items)), request.unmet + unmet


def _carry_decor(given: Room, request: Request, objects: list[Piece], options: Options) -> tuple[Piece, ...]:
    """The given decor that stays, moved with what it rests on."""
    places, carried = {source: k for k, source in enumerate(request.sources)}, []
    for piece in given.decor:
        support = None if piece.support is None else places.get(piece.support)
        if support is not None and (old := request.room.objects[support]) is not (new := objects[support]):
            dx, dy = (piece.location[axis] - old.location[axis] for axis in (0, 1))
            fx, fy = old.front
            x, y = new.to_world(dy * fx - dx * fy, -dx * fx - dy * fy)
            z = piece.location[2] + new.location[2] - old.location[2]
            # In a scene a thing goes with its support; in a file a pin holds it where it is.
            if not piece.pinned or piece.handle is not None:
                piece = replace(
                    piece, location=(round(x, 4), round(y, 4), round(z, 4)), yaw=piece.yaw + new.yaw - old.yaw
                )
        if options.mode != "generate" or piece.pinned or support is not None:
            carried.append(replace(piece, support=support))
    return tuple(carried)


def _result(work: _Work, request: Request, options: Options, clip: Clip | None) -> Room:
    objects, brief, unmet = _gather(work, request, options)
    kept, notes = len(request.room.objects), [*request.notes, *work.given.notes]
    if len(objects) == kept and options.mode != "rearrange" and not any(item.decor for item in brief.items):
        if not any(task.objects for task in work.tasks):
            raise RoomError("No furniture fits: the free floor is too small or too narrow")
        notes.append("Nothing was added: the room lacks nothing that fits")
    if not options.raw and not brief.closed and request.fill and len(work.tasks) == 1:
        lacking = [
            g for g in ESSENTIALS.get(request.room.room_type or "", ()) if not any(p.category in g for p in objects)
        ]
        notes += [f"There is no space for a {group[0].replace('_', ' ')}" for group in lacking]
    if not options.raw and any(task.job.faults[1].any() for task in work.tasks):
        notes.append("The room is tight: a door, a cupboard or a walkway has less space than it should")
    reading = (
        Reading(brief.understood, brief.ignored, tuple(dict.fromkeys(unmet)), clip is not None)
        if request.room.prompt
        else None
    )
    room = replace(
        request.room,
        objects=tuple(objects),
        decor=_carry_decor(work.given, request, objects, options),
        seed=work.given.seed,
        reading=reading,
        notes=tuple(notes + ([] if reading else [f"Not met: {line}" for line in unmet])),
        error=None,
    )
    if not options.raw:
        inherited = room.style if options.mode != "generate" else None
        room = replace(room, style=choose_style(room, options.style or brief.style or inherited))
        exact = [item.existing for item in brief.items if item.existing is not None and any(item.size)]
        room = choose_assets(room, options, clip, range(kept, len(objects)), exact)
        if options.mode == "rearrange":
            room = refit_decor(room, request.room.objects)
        room = decorate(room, brief, extras=options.decor and options.mode != "rearrange" and not brief.only)
    return replace(room, floor=work.given.floor, holes=work.given.holes) if work.given.floor else room
