"""The HTML contact sheet of a run."""

import os
from collections import Counter
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

from .inputs import Job
from .outputs import Output, Outputs
from .progress import remarks
from .work import parts

HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ margin: 24px; background: #f1efea; color: #2d3138; font: 14px/1.4 system-ui, sans-serif }}
main {{ display: grid; grid-template-columns: repeat(auto-fill, minmax(320px, 1fr)); gap: 16px }}
article {{ background: white; border-radius: 8px; overflow: hidden; overflow-wrap: anywhere; padding-bottom: 8px;
  content-visibility: auto; contain-intrinsic-size: auto 480px }}
img {{ display: block; width: 100%; min-height: 160px }}
h2, p {{ margin: 8px 14px }} h2 {{ font-size: 15px }}
.facts {{ color: #6b7078 }} .prompt {{ font-style: italic }} .remark {{ color: #8a6400 }} .error {{ color: #d2372c }}
</style>
<h1>{title}</h1>
<main>
"""


def write_sheet(
    file: TextIO, sheet: Output, outputs: Outputs, done: Iterable[tuple[Job, list[dict[str, Any]]]]
) -> None:
    """A card for each room. Pictures are linked by relative path and load as they scroll into view."""
    file.write(HEAD.format(title=escape(sheet.stem)))
    for job, rooms in done:
        for room, part in zip(rooms, parts(len(rooms)), strict=True):
            renders = [outputs.file(output, job.number, job.name, part) for output in outputs.each("render")[:1]]
            pictures = [view for render in renders for view in outputs.views(render)]
            pictures.append(outputs.file(outputs.each("plan")[0], job.number, job.name, part))
            links = [quote(Path(os.path.relpath(path, sheet.path.parent)).as_posix()) for path in pictures]
            file.write(_card(room, f"Room {job.number}", links))
    file.write("</main></html>\n")


def _card(room: dict[str, Any], fallback: str, links: list[str]) -> str:
    if "error" in room:
        links, lines = [], [("error", room["error"])]
    else:
        counts = Counter(piece.get("name", piece["category"]) for piece in room["objects"])
        pieces = ", ".join(f"{count} × " * (count > 1) + name for name, count in counts.items())
        facts = f"{room.get('room_type')}, seed {room.get('seed')}: {pieces}".replace("_", " ")
        lines = [("prompt", room.get("prompt")), ("facts", facts), *(("remark", line) for line in remarks(room))]
    name = escape(str(room.get("id", fallback)))
    images = "".join(f'<a href="{link}"><img src="{link}" alt="{name}" loading="lazy"></a>' for link in links)
    paragraphs = "".join(f'<p class="{kind}">{escape(line[:2000])}</p>' for kind, line in lines if line)
    return f"<article>{images}<h2>{name}</h2>{paragraphs}</article>\n"
