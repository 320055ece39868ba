"""Guidance for the categories, drawn one at a time: what a room may not have twice, and what it still owes."""

import torch
from torch import Tensor

from ..categories import BEDS, DINERS, HANGING, SOFAS, STORAGE
from ..tensors import Layout, among

FORCE = 30.0  # in logits: certain, yet weaker than a prompt's exclusions


def tables_as_stands(layout: Layout) -> Tensor:
    """[B, 1]: the room has side tables, and neither nightstands nor a seat for them to serve."""
    rivals = among(layout, SOFAS | {"nightstand", "armchair"})
    return among(layout, {"side_table"}).any(-1, keepdim=True) & ~rivals.any(-1, keepdim=True)


def steer(layout: Layout, categories: int) -> Tensor:
    """What to add to the logits [B, C] of the next category."""
    every = torch.arange(categories, device=layout.category.device)
    choices = layout._replace(category=every, present=every > 0)

    def count(*names: str) -> Tensor:
        return among(layout, names).sum(-1, keepdim=True)

    def only(when: Tensor, *names: str) -> Tensor:
        return when & among(choices, names)

    beds, tables, diners = count(*BEDS), count("dining_table"), count("dining_chair")
    stools = count("bar_stool")
    desks, chairs = count("desk", "dressing_table"), count("chair", "stool") + diners * (tables == 0)
    pieces, sofas, storage = layout.present.sum(-1, keepdim=True), count(*SOFAS), count(*STORAGE)
    seats = (tables > 0) * torch.where((diners + stools == 0) & (count("chair") < 2), 2, (diners + stools) % 2)
    stands = (count("double_bed") > 0) * ((pieces > 3).long() + (pieces > 4))
    side_tables = tables_as_stands(layout)
    is_study = (count("desk") > 0) & (beds + sofas + tables == 0)
    is_dining = (tables > 0) & (beds + sofas + desks == 0)
    is_lived_in = (sofas > 0) & (pieces > 5) | (tables > 0) & (pieces > 6)
    # How many of each the room still owes. Only one with enough pieces owes the last five.
    debts = {
        ("dining_chair",): seats * (stools == 0),
        ("bar_stool",): stools % 2,
        ("dining_table",): (tables == 0) & (diners > desks) & (beds == 0),
        ("desk",): (tables == 0) & (diners > desks) & (beds > 0),
        ("chair",): (desks - chairs) * (count("desk") > 0),
        ("chair", "stool"): (desks - chairs) * (count("desk") == 0),
        ("coffee_table",): sofas.clamp(max=1) - count("coffee_table"),
        ("nightstand",): (stands - count("nightstand")) * ~side_tables,
        ("side_table",): (stands - count("side_table")) * side_tables,
        ("wardrobe", "dresser", "cabinet"): (beds > 0) & (storage == 0) & (pieces > 4),
        ("bookcase", "shelf"): is_study & (storage + count("shelf") == 0) & (pieces > 3),
        ("tv_stand", "sideboard", "bookcase"): is_lived_in & (storage + count("tv_stand", "shelf") == 0),
    }
    owed = torch.stack([amount.long() for amount in debts.values()]).clamp(min=0)
    free = (layout.present & (layout.category == 0)).sum(-1, keepdim=True) - owed.sum(0)
    due = torch.stack([only(amount > 0, *names) for names, amount in zip(debts, owed, strict=True)]).any(0)
    barred = (
        only((count("single_bed", "bunk_bed") > 0) & (chairs >= desks), "chair")
        | only((tables == 0) & (count("chair") > desks + 1), "chair")
        | only((tables == 0) & (desks + beds > 0) & (chairs >= desks.clamp(min=1)), "dining_chair")
        | only((count(*HANGING) > 0) & (pieces < 6), *HANGING)
        | only(beds > 0, *BEDS)
        | only(count("nightstand") >= 2 * beds, "nightstand")
        | only((tables > 0) | (free < 3), "dining_table")
        | only((diners > 0) | (tables == 0), "bar_stool")
        | only((count("coffee_table") > 0) | (sofas + count("armchair") == 0), "coffee_table")
        | only(sofas + beds + count("armchair") == 0, "side_table")
        | only(free < 2, *DINERS)
        | only(stools > 0, "dining_chair")
        | only(is_dining & (diners + stools > 0), "chair")
        | only(is_dining & (count("chair") > 1), *DINERS)
        | only(count("dressing_table") > 0, "dressing_table")
        | only((count("tv_stand") > 0) | (beds > 0) & (storage == 0) & (pieces < 5), "tv_stand")
        | only(count("stool") > 2 - beds.clamp(max=1), "stool")
        | only(count("bookcase") > 2, "bookcase")
        | only(count("sideboard") > 1, "sideboard")
        | only((beds == 0) & (sofas + tables + count("desk") > 0), "dressing_table", "wardrobe")
        | only((free < 2) & (chairs <= desks), "desk", "dressing_table")
    )
    return FORCE * ((due & (free < 1)).float() - (barred & ~due).float())
