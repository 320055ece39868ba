"""3D-FUTURE's catalogue, `model_info.json`."""

import json
from pathlib import Path
from typing import Any

from ..categories import CATEGORIES
from ..errors import LibraryError
from ..names import name_words

INFO = "model_info.json"
MODEL = "raw_model.obj"
NORMALISED = "normalized_model.obj"
CENTIMETRES = 10  # a model longer than this is not in metres

_CATEGORIES = {name_words(label): name for name, row in CATEGORIES.items() for label in row.future}


def future_category(label: object) -> str | None:
    return _CATEGORIES.get(name_words(label)) if isinstance(label, str) else None


def read_info(path: Path) -> dict[str, dict[str, Any]]:
    """The rows by model id."""
    try:
        return {row["model_id"]: row for row in json.loads(path.read_bytes())}
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise LibraryError(f"{path} is not 3D-FUTURE's list of models ({error}): download it again") from None


def facts(row: dict[str, Any] | None) -> dict[str, Any] | None:
    """What the index takes from a model's row; None where that does not say which furniture it is."""
    if row is None or not (category := future_category(row.get("category"))):
        return None
    style = str(row.get("style") or "")
    words = " ".join(str(row.get(key) or "") for key in ("category", "material", "theme"))
    return {"category": category, "style": "" if style == "Others" else style, "words": f"{style} {words}"}
