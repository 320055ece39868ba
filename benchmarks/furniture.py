"""CPU time to decorate furnished rooms and to build them in a scene: python benchmarks/furniture.py ROOMS.jsonl"""

import argparse
import itertools
import time
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix

from furnisher.core.brief import Brief
from furnisher.core.decor import decorate
from furnisher.core.roomfile import read_rooms
from furnisher.scene.apply import remove_pieces
from furnisher.scene.place import place_room


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rooms", type=Path)
    parser.add_argument("--count", type=int, default=200)
    args = parser.parse_args()
    bpy.ops.wm.read_factory_settings(use_empty=True)
    rows = []
    for seed, room in enumerate(itertools.islice(read_rooms(args.rooms), args.count)):
        start = time.process_time()
        room = decorate(replace(room, seed=seed), Brief(), extras=True)
        decorated = time.process_time()
        objects = place_room(room, bpy.context.scene.collection, Matrix.Identity(4), owner="benchmark")
        placed = time.process_time()
        triangles = sum(len(obj.data.loop_triangles) for obj in objects)
        rows.append((1e3 * (decorated - start), 1e3 * (placed - decorated), len(objects), triangles))
        remove_pieces(objects)  # with their materials, as a press of Generate does
    print(f"{'':16}{'first':>10}{'median':>10}{'95%':>10}{'most':>10}")
    for name, column in zip(("decorate, ms", "place, ms", "objects", "triangles"), np.transpose(rows), strict=True):
        print(f"{name:16}" + "".join(f"{v:10.1f}" for v in (column[0], *np.percentile(column[1:], (50, 95, 100)))))


if __name__ == "__main__":
    main()
