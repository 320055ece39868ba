"""`Piece.asset` for a library's model: all that is needed to load it, as one string.

KIND:PATH#OPTIONS, as in `shapenet:/data/03001627/2c03/models/model_normalized.obj#turn=2&scale=1.2`.
"""

import math
from dataclasses import MISSING, dataclass, fields
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlencode

from ..errors import LibraryError

KINDS = ("3d-future", "shapenet", "sh3f", "file", "blend")


@dataclass(frozen=True)
class Source:
    kind: str
    path: Path
    item: tuple[str, ...] = ()  # a model's path in an archive; in a .blend file its objects, or none for all
    z_up: int = 0  # 1: the file has Z up although its format has Y up
    turn: int = 0  # quarter turns counter-clockwise that then bring the front to -Y
    mirror: int = 0  # 1: left and right are exchanged
    scale: float = 1.0  # to metres
    terms: int = 0  # the licence file is in the folder this many levels above the file; 0: there is none
    author: str = ""  # of an asset in a .blend file, whose marks are lost when it is appended
    licence: str = ""

    def __str__(self) -> str:
        options = {
            f.name: getattr(self, f.name) for f in fields(self) if f.default not in (MISSING, getattr(self, f.name))
        }
        return f"{self.kind}:{self.path.as_posix()}#{urlencode(options, doseq=True, safe='/')}"

    @classmethod
    def parse(cls, asset: str) -> "Source":
        kind, _, rest = asset.partition(":")
        path, _, query = rest.rpartition("#")
        options: dict[str, Any] = parse_qs(query)
        try:
            whole: dict[str, Any] = {
                key: int(options[key][0]) for key in ("z_up", "turn", "mirror", "terms") if key in options
            }
            scale = float(options.get("scale", ["1"])[0])
            if kind not in KINDS or not path or not 0 < scale < math.inf:
                raise ValueError(asset)
        except ValueError:
            raise LibraryError(f"'{asset}' does not name a model of a library") from None
        texts = {key: options[key][0] for key in ("author", "licence") if key in options}
        return cls(kind, Path(path), tuple(options.get("item", ())), scale=scale, **whole, **texts)


def is_library_asset(asset: str | None) -> bool:
    return asset is not None and asset.partition(":")[0] in KINDS
