"""Chooses a library's model for each box of a room."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..categories import HANGING, tagged
from ..geometry import floor_polygon
from ..names import name_words
from ..options import Options
from ..room import Piece, Room
from ..steps import finished
from .fitting import Fitting, bend, tallest
from .library import library_cache, open_libraries
from .looks import likeness, spellings
from .ranking import Box, Ranking, Stock, Stretch, rank, stock_of
from .source import Source, is_library_asset

if TYPE_CHECKING:
    from ..text.clip import Clip

SWAP_STRETCH = Stretch(1.15, 1.2)  # wider, since a swapped model must fill the very same box
TRIES = 3  # models for a set, before the built-in piece stands in
SHORTLIST = 12  # models that CLIP looks at
OFF_STYLE, ASKED_STYLE, LIKENESS = 2.0, 0.15, 0.6  # costs, as in ranking.py
_MATCHED = tagged("matched")


def choose_assets(
    room: Room, options: Options, clip: "Clip | None", fresh: Sequence[int], exact: Collection[int] = ()
) -> Room:
    """Gives the `fresh` objects a model and its size, where a library has one that fits.

    Those in `exact` keep their size. Seats, nightstands and lamps move a little where what they belong to changes.
    """
    if not options.libraries or not fresh:
        return room
    libraries = finished(open_libraries(options))
    stock, notes = stock_of(libraries), tuple(f"{one.name}: {one.summary}" for one in libraries if one.problems)
    kept = [piece for i, piece in enumerate(room.objects) if i not in fresh]
    sets, given = _sets(room, fresh), list(room.objects)
    for indices in list(sets):  # more of a set that is already there take after it, built-in or not
        if twin := next((piece for piece in kept if _is_twin(piece, room.objects[indices[0]])), None):
            sets.remove(indices)
            for i in indices if is_library_asset(twin.asset) else ():
                given[i] = replace(given[i], asset=twin.asset)
    room = replace(room, objects=tuple(given), notes=room.notes + notes)

    boxes = []
    for indices in sets:
        asked, height = any(i in exact for i in indices), min(tallest(room, i) for i in indices)
        boxes.append(Box(room.objects[indices[0]], height, asked, asked, bend(room, indices[0])))
    # A room that other footprints would spoil gets only models that fill its boxes.
    for attempt in (boxes, [replace(box, exact=True) for box in boxes]):
        rankings = _in_one_style([_by_look(rank(stock, box), clip, options) for box in attempt], room, kept, stock)
        fitting = Fitting(room, set(fresh))
        for indices, ranking in zip(sets, rankings, strict=True):
            _fit(fitting, indices, ranking)
        result = replace(room, objects=tuple(fitting.pieces))
        if not fitting.disturbed or _no_worse(result, room):
            break
    return result


def next_best(piece: Piece, options: Options) -> list[Piece]:
    """The piece with each model that can fill its box, the best first. The order is the same whichever it has now."""
    stock, side = stock_of(finished(open_libraries(options))), 0
    if found := stock.find(piece):
        side = -found.bend if Source.parse(piece.asset or "").mirror else found.bend
    ranking = rank(stock, Box(piece, piece.size[2], True, True, side, SWAP_STRETCH))
    return [replace(piece, asset=ranking.asset(place)) for place in range(len(ranking.rows))]


def _is_twin(a: Piece, b: Piece) -> bool:
    return a.category == b.category and a.category in _MATCHED and np.allclose(a.size, b.size, atol=0.01)


def _sets(room: Room, fresh: Sequence[int]) -> list[list[int]]:
    """The indices of pieces that are alike. Beds and tables come before what stands by them, and lamps last."""
    sets = defaultdict(list)
    for i in fresh:
        piece = room.objects[i]
        sets[piece.category, piece.name, piece.look, tuple(round(side, 2) for side in piece.size)].append(i)

    def order(indices: list[int]) -> tuple[bool, float]:
        piece = room.objects[indices[0]]
        return piece.category in HANGING, -piece.size[0] * piece.size[1]

    return sorted(sets.values(), key=order)


def _by_look(ranking: Ranking, clip: "Clip | None", options: Options) -> Ranking:
    piece, count = ranking.box.piece, min(SHORTLIST, len(ranking.rows))
    if clip is None or not piece.look or count < 2:
        return ranking
    noun, models = piece.name or piece.category.replace("_", " "), [ranking.model(place) for place in range(count)]
    ranking.costs[:count] -= LIKENESS * likeness(clip, piece.look, noun, models, library_cache(options.cache))
    return ranking.sort()


def _in_one_style(rankings: list[Ranking], room: Room, kept: list[Piece], stock: Stock) -> list[Ranking]:
    """Puts first the models of one style: that of the pieces already there, else the one that serves the most sets.

    A piece with a look of its own is free of it.
    """
    totals: dict[str, float] = defaultdict(float)
    for ranking in rankings:
        styles, best = ranking.shelf.styles[ranking.rows].tolist(), ranking.costs[:1].sum()
        for style, cost in dict(zip(styles[::-1], ranking.costs[::-1].tolist(), strict=True)).items():
            totals[style] += min(cost - best - OFF_STYLE, 0)
    if len(totals) < 2:
        return rankings
    asked = {other for word in name_words(room.style or "") for other in spellings(word)}
    for style in totals:
        totals[style] -= ASKED_STYLE * len(rankings) * (not asked.isdisjoint(name_words(style)))
    for model in filter(None, map(stock.find, kept)):
        totals[model.style] -= OFF_STYLE * len(rankings)
    style = min(totals, key=lambda style: (totals[style], style))
    return [
        r if r.box.piece.look else replace(r, costs=r.costs + OFF_STYLE * (r.shelf.styles[r.rows] != style)).sort()
        for r in rankings
    ]


def _fit(fitting: Fitting, indices: list[int], ranking: Ranking) -> None:
    wanted = ranking.box.piece.size
    filling = np.flatnonzero(np.abs(ranking.sizes[:, :2] - wanted[:2]).max(axis=1) < 1e-4)
    for place in dict.fromkeys([*range(min(TRIES, len(ranking.rows))), *filling[:TRIES].tolist()]):
        sides = zip(ranking.sizes[place].tolist(), wanted, strict=True)
        width, depth, height = (box if abs(side - box) < 1e-3 else round(side, 3) for side, box in sides)
        asset = ranking.asset(place)
        if Source.parse(asset).path.is_file() and fitting.resize(indices, asset, (width, depth, height)):
            return


def _no_worse(new: Room, old: Room) -> bool:
    from ..refine.walkways import check_access, is_valid

    def awkward(room: Room) -> bool:
        return bool(check_access(floor_polygon(room), room.openings or (), dict(enumerate(room.objects))).awkward)

    return is_valid(new) and (not awkward(new) or awkward(old))
