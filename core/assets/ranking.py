"""Which models can fill a box, at what size, and how well."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..categories import CATEGORIES, HANGING, SEATS, TABLES, Category
from ..errors import LibraryError
from ..names import name_words
from ..room import Piece
from .library import Library
from .looks import PLAIN_COLOUR, asked_colour, spellings
from .model import SPECIAL_WORDS, STAND_INS, Model, home_category
from .source import Source


class Stretch(NamedTuple):
    """The most that a model is scaled, either way."""

    whole: float  # on all axes alike; UNREAL_SCALE for a model without a real size
    axis: float  # on each axis beyond that


STRETCH = Stretch(1.08, 1.11)
UNREAL_SCALE = 2.5
SLACK = 1.25  # the most that the footprint placed differs from the box
LOOSE_SLACK = 1.7  # the same for height, and for the footprints of lamps and plants
# Costs, in units of the logarithm of a size's error.
STAND_IN, UNREAL, WORD, RESHAPED = 0.25, 0.05, 0.4, 0.1
# People know these heights, so a model without a real size stays within this factor of its box's.
_HEIGHT_SLACK = dict.fromkeys(SEATS, 1.12) | dict.fromkeys(TABLES - {"dressing_table"}, 1.03)


@dataclass(frozen=True)
class Box:
    """A piece and what it may become."""

    piece: Piece
    tallest: float
    exact: bool = False  # its footprint stays as it is
    exact_height: bool = False
    bend: int = 0  # the side on which a corner sofa must be open
    stretch: Stretch = STRETCH


class Shelf:
    """The models that may stand for one category or name, as columns."""

    def __init__(self, models: list[Model], category: str | None) -> None:
        self.models = models
        self.styles = np.array([model.style for model in models], object)
        self.size = np.array([model.size for model in self.models]).reshape(-1, 3)
        self.real = np.array([model.real for model in self.models], bool)
        self.cost = UNREAL * ~self.real + STAND_IN * np.array([m.category != category for m in self.models], bool)
        self._saying: dict[str, np.ndarray] = {}

    def saying(self, word: str) -> np.ndarray:
        """Which models answer to a word."""
        if word not in self._saying:
            if len(self._saying) > 500:
                self._saying.clear()
            words = set(spellings(word))
            self._saying[word] = np.array([not words.isdisjoint(m.words.split()) for m in self.models], bool)
        return self._saying[word]


class Stock:
    """The models of some libraries."""

    def __init__(self, libraries: tuple[Library, ...]) -> None:
        self._models: dict[str | None, list[Model]] = defaultdict(list)
        self._shelves: dict[tuple[str, tuple[str, ...]], Shelf] = {}
        for library in libraries:
            for model in library.models:
                self._models[model.category].append(model)

    def shelf(self, piece: Piece) -> Shelf:
        """A fridge that was laid out as a cabinet takes only a model that is called a fridge."""
        category, name = piece.category, piece.name or ""
        kinds = [category, *(other for other, served in STAND_INS.items() if category in served)]
        words = name_words(name) if name and home_category(name) not in kinds else ()
        nouns = (*sorted(SPECIAL_WORDS.intersection(words)), *words[-1:])
        if (category, nouns) not in self._shelves:
            if nouns:
                rows = [row for kind in (None, *kinds) for row in self._models[kind] if _is_called(row, nouns)]
            else:
                rows = [row for kind in kinds for row in self._models[kind] if _serves(row, category)]
            self._shelves[category, nouns] = Shelf(rows, None if nouns else category)
        return self._shelves[category, nouns]

    def find(self, piece: Piece) -> Model | None:
        """The model that a piece has."""
        try:
            asset = str(replace(Source.parse(piece.asset or ""), mirror=0))
        except LibraryError:
            return None
        return next((model for model in self.shelf(piece).models if model.asset == asset), None)


stock_of = lru_cache(maxsize=2)(Stock)


def _is_called(model: Model, nouns: tuple[str, ...]) -> bool:
    return all(not set(spellings(noun)).isdisjoint(name_words(model.name)) for noun in nouns)


def _serves(model: Model, category: str) -> bool:
    """No office chair stands in at a dining table, or for an armchair."""
    return model.category == category or (
        model.category != "chair" or set(spellings("office")).isdisjoint(model.words.split())
    )


@dataclass
class Ranking:
    """The models that fit a box, the best first."""

    shelf: Shelf
    box: Box
    rows: np.ndarray  # of the shelf
    sizes: np.ndarray  # as they would be placed
    costs: np.ndarray

    def sort(self) -> "Ranking":
        order = self.costs.argsort(kind="stable")
        return replace(self, rows=self.rows[order], sizes=self.sizes[order], costs=self.costs[order])

    def model(self, place: int) -> Model:
        model: Model = self.shelf.models[self.rows[place]]
        return model

    def asset(self, place: int) -> str:
        model = self.model(place)
        return str(replace(Source.parse(model.asset), mirror=1)) if model.bend * self.box.bend < 0 else model.asset


def rank(stock: Stock, box: Box) -> Ranking:
    shelf, piece = stock.shelf(box.piece), box.piece
    wanted = np.array(piece.size).clip(1e-3)
    natural, placed = _sizes(shelf, box, wanted)
    row, misfit = CATEGORIES.get(piece.category, Category()), np.abs(np.log(placed / wanted))
    slender = piece.category in HANGING | {"floor_lamp", "plant"}
    across = 1 if box.exact else LOOSE_SLACK if slender else SLACK
    up = 1 if box.exact_height else np.inf if piece.category in HANGING else LOOSE_SLACK
    low, high = np.minimum(row.low, wanted), np.minimum(np.maximum(row.high, wanted), (np.inf, np.inf, box.tallest))
    fits = ((misfit <= np.log([across, across, up]) + 1e-6) & (placed > low - 1e-6) & (placed < high + 1e-6)).all(1)
    if slack := _HEIGHT_SLACK.get(piece.category):
        fits &= shelf.real | (misfit[:, 2] < np.log(slack) + 1e-6)
    if box.bend:
        fits &= np.array([model.bend != 0 for model in shelf.models], bool)
    if colour := asked_colour(piece.look):  # a built-in piece can be made in it, so no other will do
        fits &= shelf.saying(colour)

    costs = shelf.cost + np.linalg.norm(np.log(natural / wanted) * (1, 1, 0.5), axis=1)
    costs += 0.3 * np.abs(np.log(natural[:, 0] / shelf.size[:, 0]))
    costs += 3 * misfit[:, :2].sum(1) + RESHAPED * (misfit[:, :2].max(1) > 1e-6)
    plain = {*piece.category.split("_"), *PLAIN_COLOUR}
    for word in set(name_words(f"{piece.look or ''} {piece.name or ''}")) - plain:
        costs = costs - WORD * shelf.saying(word)
    return Ranking(shelf, box, np.flatnonzero(fits), placed[fits], costs[fits]).sort()


def _sizes(shelf: Shelf, box: Box, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each model's own size, and the one nearest to the box that it can be stretched to.

    A model keeps its own height where it can, since seats and tops have heights that people know.
    """
    category, size, real = box.piece.category, shelf.size, shelf.real[:, None]
    row, target = CATEGORIES.get(category, Category()), np.tile(wanted, (len(size), 1))
    oblong = abs(wanted[0] / wanted[1] - 1) > 0.04
    if oblong and row.wall == "free" and category not in SEATS and not box.exact:  # what is round stays round
        target[np.abs(size[:, 0] / size[:, 1] - 1) < 0.03, :2] = wanted[:2].min()
    if not box.exact_height:
        own = size[:, 2] * np.where(shelf.real, 1, np.sqrt((target / size)[:, :2].prod(1)))
        if slack := _HEIGHT_SLACK.get(category):
            own = np.where(shelf.real, own, own.clip(wanted[2] / slack, wanted[2] * slack))
        target[:, 2] = own.clip(min(row.low[2], wanted[2]), min(max(row.high[2], wanted[2]), box.tallest))
    ratio = target / size
    scale = np.sqrt(ratio.min(1) * ratio.max(1))[:, None]
    # Of the scales that would do, the height has the say, so that tables and seats never end up too high or too low.
    scale = scale.clip(ratio[:, 2:] / box.stretch.axis, ratio[:, 2:] * box.stretch.axis)
    scale = np.where(real, scale.clip(1 / box.stretch.whole, box.stretch.whole), scale)
    scale = scale.clip(1 / UNREAL_SCALE, UNREAL_SCALE)
    placed = target.clip(size * scale / box.stretch.axis, size * scale * box.stretch.axis)
    return np.where(real, size, size * scale), placed
