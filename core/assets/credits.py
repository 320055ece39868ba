"""Whom a model is by, and on what terms."""

from .gltf import Gltf
from .source import Source
from .survey import LICENCE

MAX_TEXT = 2000  # characters of a licence file
_DATA_SETS = {
    "3d-future": {"author": "3D-FUTURE (Fu et al. 2021)", "licence": "3D-FUTURE Terms of Use: research only"},
    "shapenet": {"author": "ShapeNetCore (Chang et al. 2015)", "licence": "ShapeNet Terms of Use: research only"},
}


def credits_of(source: Source) -> dict[str, str]:
    """Any of "author", "licence" and "source". What a model says of itself counts before its folder's licence file."""
    facts = dict(_DATA_SETS.get(source.kind, {}))
    if 0 < source.terms <= len(source.path.parents):
        files = [f for f in sorted(source.path.parents[source.terms - 1].iterdir()) if LICENCE.fullmatch(f.name)]
        texts = (file.read_text(encoding="utf-8-sig", errors="replace") for file in files if file.is_file())
        facts["licence"] = " ".join(" ".join(texts).split())[:MAX_TEXT]
    own: dict[str, object] = {"author": source.author, "licence": source.licence}
    if source.path.suffix.lower() in (".glb", ".gltf"):
        asset = Gltf(source.path).tree["asset"]
        extras = asset["extras"] if isinstance(asset.get("extras"), dict) else {}
        author = extras.get("author") or asset.get("copyright")
        own = {"author": author, "licence": extras.get("license"), "source": extras.get("source")}
    return {key: str(text) for key, text in (*facts.items(), *own.items()) if text}
