"""The prompt reports: what CLIP's conditioning adds to the raw network, and the CLIP score of rendered rooms."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from ..core.brief import Brief
from ..core.errors import FurnisherError, PromptError
from ..core.options import Options
from ..core.room import Room
from ..core.text import Clip, understand
from .metrics import mean
from .running import Row, furnish_all, progress, table

RENDER, SAMPLES = (224, 224), 8
RESAMPLES = 2000


def asked_relations(room: Room) -> dict[str, str]:
    """The kind of each relation among furniture that the room's prompt asks for, by its phrase."""
    try:
        brief = understand(room.prompt or "", replace(room, objects=tuple(p for p in room.objects if p.pinned)))
    except PromptError:
        brief = Brief()
    return {
        brief.phrase(relation): relation.kind
        for relation in brief.relations
        if not any(i is not None and brief.items[i].decor for i in (relation.subject, relation.anchor, relation.other))
    }


def interval(gains: np.ndarray, weights: np.ndarray) -> str:
    """The mean gain with its 95% interval, by resampling the prompts."""
    draws = np.random.default_rng(0).integers(len(gains), size=(RESAMPLES, len(gains)))
    low, high = np.percentile(gains[draws].sum(1) / weights[draws].sum(1), (2.5, 97.5))
    return f"{gains.sum() / weights.sum():+.1f} ({low:+.1f} to {high:+.1f})"


def relation_report(rooms: Sequence[Room], options: Options) -> str:
    asked = [asked_relations(room) for room in rooms]
    kinds = sorted({kind for relations in asked for kind in relations.values()})
    if not kinds:
        raise FurnisherError("None of the prompts asks for a relation between pieces of furniture")
    total, kept = np.zeros((len(rooms), len(kinds))), np.zeros((2, len(rooms), len(kinds)))
    runs = [
        furnish_all(rooms, replace(options, raw=True, clip=clip), f"relations, {label} CLIP")
        for clip, label in ((False, "without"), (options.clip, "with"))
    ]
    for n, (plain, conditioned) in enumerate(zip(*runs, strict=True)):
        if plain.reading and conditioned.reading:  # neither failed
            i = n // options.count
            for phrase, kind in asked[i].items():
                total[i, kinds.index(kind)] += 1
                kept[:, i, kinds.index(kind)] += [phrase not in r.unmet for r in (plain.reading, conditioned.reading)]
    rows: list[Row] = []
    for name, columns in (("all", slice(None)), *((kind, slice(i, i + 1)) for i, kind in enumerate(kinds))):
        weights, (without, with_clip) = total[:, columns].sum(1), 100 * kept[:, :, columns].sum(2)
        if (used := weights > 0).any():
            rows.append(
                {
                    "relation": name.replace("_", " "),
                    "asked": int(weights.sum()),
                    "kept without embeddings %": float(without.sum() / weights.sum()),
                    "kept with embeddings %": float(with_clip.sum() / weights.sum()),
                    "gain (95% interval)": interval((with_clip - without)[used], weights[used]),
                }
            )
    return table(f"Relations kept by the raw network ({len(rooms)} prompts, {options.count} layout(s) of each)", rows)


def split_sentences(prompt: str) -> list[str]:
    return [part.rstrip(".") + "." for part in re.split(r"(?<=[.!?])\s+", prompt.strip())]


def shuffled(prompt: str, seed: int) -> str:
    """The sentences in another order, where there is one."""
    parts = order = split_sentences(prompt)
    rng = random.Random(f"{seed} {prompt}")
    while order == parts and len(set(parts)) > 1:
        order = rng.sample(parts, len(parts))
    return prompt if order == parts else " ".join(order)


def clip_report(rooms: Sequence[Room], options: Options, clip: Clip) -> str:
    """A prompt's embedding is the mean of its sentences', so no order is favoured and none is cut at 77 tokens."""
    options = replace(options, count=1)
    texts = np.array([clip.embed(split_sentences(room.prompt or "")).mean(0) for room in rooms])
    texts /= np.linalg.norm(texts, axis=1, keepdims=True)
    others = {i: replace(room, prompt=shuffled(room.prompt or "", options.seed or 0)) for i, room in enumerate(rooms)}
    others = {i: room for i, room in others.items() if room.prompt != rooms[i].prompt}
    written, mixed = (
        {i: 100 * texts @ picture for i, picture in _pictures(given, options, clip, label).items()}
        for given, label in ((dict(enumerate(rooms)), "as written"), (others, "shuffled"))
    )
    both = [i for i in mixed if i in written]

    def row(name: str, scores: dict[int, np.ndarray], which: Sequence[int]) -> dict[str, str | int | float]:
        return {
            "prompts": name,
            "n": len(which),
            "own prompt": mean([scores[i][i] for i in which]),
            "other prompts": mean([other for i in which for other in np.delete(scores[i], i)]),
            "own is in the best tenth %": 100 * mean([(scores[i] > scores[i][i]).mean() < 0.1 for i in which]),
        }

    rows = [row("all, as written", written, list(written))]
    if both:
        change = interval(np.array([mixed[i][i] - written[i][i] for i in both]), np.ones(len(both)))
        rows += [row("of several sentences, as written", written, both), row("the same, shuffled", mixed, both)]
        rows[-1]["change (95% interval)"] = change
    return table("CLIP score of rendered rooms (100 x cosine, ViT-B/32)", rows)


def _pictures(rooms: dict[int, Room], options: Options, clip: Clip, label: str) -> dict[int, np.ndarray]:
    """The embedding of a render of each room that could be furnished."""
    from ..scene.render import render_room
    from ..scene.stage import build_stage

    results, pictures = furnish_all(list(rooms.values()), options, label), {}
    with TemporaryDirectory() as folder, progress(len(rooms), f"rendering, {label}") as bar:
        path = Path(folder, "room.png")
        for i, room in zip(rooms, results, strict=True):
            if not room.error:
                stage = build_stage(room, near_origin=True)
                render_room(stage, [path], resolution=RENDER, samples=SAMPLES, device=options.device)
                with Image.open(path) as image:
                    pictures[i] = clip.embed_images([image])[0]
            bar.update()
    return pictures
