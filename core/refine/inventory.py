"""Guidance for the categories, drawn one at a time: what a room may not have twice, and what it still owes."""

import torch
from torch import Tensor

from ..categories import BEDS, SOFAS, STORAGE
from ..tensors import Layout, among

FORCE = 30.0  # in logits: certain, yet weaker than a prompt's exclusions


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
    # Dining chairs come in pairs and with a table, a desk has its seat, a sofa its coffee table. Unless
    # the room is very small, a double bed has its nightstands and a study somewhere for books.
    unseated = (diners + stools == 0) & (count("chair") < 2)
    owed_diners = (tables > 0) * torch.where(unseated, 2, (diners + stools) % 2)
    owed_table = ((tables == 0) & (diners > desks)).long()
    owed_chairs = (desks - chairs).clamp(min=0)
    owed_coffee = (count(*SOFAS).clamp(max=1) - count("coffee_table")).clamp(min=0)
    pieces = layout.present.sum(-1, keepdim=True)
    owed_stand = (2 * (count("double_bed") > 0) * (pieces > 5) - count("nightstand", "side_table")).clamp(min=0)
    is_study = (count("desk") > 0) & (count(*BEDS, *SOFAS, "dining_table") == 0)
    owed_books = (is_study & (count(*STORAGE, "shelf") == 0) & (pieces > 3)).long()
    free = (
        (layout.present & (layout.category == 0)).sum(-1, keepdim=True)
        - owed_diners
        - owed_chairs
        - owed_table
        - owed_coffee
        - owed_stand
        - owed_books
    )
    due = (
        only((owed_diners > 0) & (stools == 0), "dining_chair")
        | only(stools % 2 == 1, "bar_stool")
        | only((owed_table > 0) & (beds == 0), "dining_table")
        | only((owed_table > 0) & (beds > 0), "desk")
        | only(owed_chairs > 0, "chair")
    )
    due = due | only((owed_chairs > 0) & (count("desk") == 0), "stool") | only(owed_coffee > 0, "coffee_table")
    due = due | only(owed_stand > 0, "nightstand") | only(owed_books > 0, "bookcase", "shelf")
    barred = (
        only(beds > 0, *BEDS)
        | only(count("nightstand") >= 2 * beds, "nightstand")
        | only((tables > 0) | (free < 3), "dining_table")
        | only((diners > 0) | (tables == 0), "bar_stool")
        | only((count("coffee_table") > 0) | (count(*SOFAS, "armchair", "chair") == 0), "coffee_table")
        | only(free < 2, "dining_chair", "bar_stool")
        | only(stools > 0, "dining_chair")
        | only((free < 2) & (chairs <= desks), "desk", "dressing_table")
    )
    return FORCE * ((due & (free < 1)).float() - (barred & ~due).float())
