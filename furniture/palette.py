"""The finish of each role in a room, and how a piece's look changes it."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Finish(NamedTuple):
    kind: str  # wood, fabric, metal ...
    colour: str  # sRGB, in hex

    @property
    def rgb(self) -> tuple[float, ...]:
        return tuple(channel / 255 for channel in bytes.fromhex(self.colour))

    def mixed(self, other: str, share: float) -> "Finish":
        pairs = zip(bytes.fromhex(self.colour), bytes.fromhex(other), strict=True)
        return Finish(self.kind, bytes(round(a + (b - a) * share) for a, b in pairs).hex())


Palette = dict[str, Finish]

_TABLE = tomllib.loads(Path(__file__).with_name("palettes.toml").read_text(encoding="utf-8"))
_SHADES = {"dark": ("000000", 0.4), "deep": ("000000", 0.3), "light": ("ffffff", 0.4), "pale": ("ffffff", 0.5)}
_SHADES["pastel"] = _SHADES["pale"]
_CLOTH = ("fabric", "velvet", "leather", "wool")


def room_palette(style: str, seed: int) -> Palette:
    return _palette(style, seed % len(_TABLE[style]["schemes"]))


@cache
def _palette(style: str, scheme: int) -> Palette:
    rows = _TABLE["common"] | _TABLE[style]["all"] | _TABLE[style]["schemes"][scheme]

    def finish(role: str) -> Finish:
        return Finish(*rows[role].split()) if " " in rows[role] else finish(rows[role])

    palette = {role: finish(role) for role in rows}
    palette["faded"] = palette["rug"].mixed(palette["pattern"].colour, 0.4)
    # Books, pictures and pots pick up the colours of the cushions.
    return palette | {f"{role}_paint": Finish("paint", palette[role].colour) for role in ("accent", "second", "muted")}


def restyled(palette: Palette, words: Sequence[str], main: Sequence[str]) -> Palette:
    """The palette for a piece whose look has these words. `main` are the roles that make up most of it."""
    materials = [Finish(*_TABLE["materials"][word].split()) for word in words if word in _TABLE["materials"]]
    colour = next((_TABLE["colours"][word] for word in words if word in _TABLE["colours"]), None)
    changed, coloured = dict(palette), list(main)
    for material in reversed(materials):
        roles = coloured = _roles_of(material, palette, main)
        for role in roles:
            kind = "paint" if material.kind == "wood" and colour and colour not in _TABLE["stains"] else material.kind
            usual = palette["wood" if material.kind == "wood" else role].colour
            changed[role] = Finish(kind, usual if material.colour == "-" else material.colour)
    for role in coloured:
        if colour:
            bare = not materials and changed[role].kind in ("wood", "metal", "stone", "cane")
            changed[role] = Finish("paint" if bare else changed[role].kind, colour)
        for word in _SHADES.keys() & words:
            changed[role] = changed[role].mixed(*_SHADES[word])
    return changed


def _roles_of(material: Finish, palette: Palette, main: Sequence[str]) -> list[str]:
    """Where a material goes: glass is a table's top, oak a sofa's legs, leather a chair's seat."""
    soft = palette[main[0]].kind in _CLOTH
    if material.kind in _CLOTH:
        return list(main) if soft else ["seat"]
    if material.kind in ("glass", "stone") and "top" in main:
        return ["top"]
    if material.kind == "metal":
        return ["metal", "leg", *(() if soft or main[0] == "top" else main)]
    if material.kind == "wood":
        return ["wood", "leg", *(() if soft else main)]
    return list(main)
