"""Guidance for the categories, which are drawn one at a time: what a room may not have twice, and what it still owes."""

import torch
from torch import Tensor

from ..categories import BEDS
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
    desks, chairs = count("desk", "dressing_table"), count("chair", "stool") + diners * (tables == 0)
    # Dining chairs come in pairs and with a table, and a desk has its seat.
    unseated = (diners == 0) & (count("chair", "bar_stool") < 2)
    owed_diners = (tables > 0) * torch.where(unseated, 2, diners % 2)
    owed_table = (tables == 0) & (diners > desks)
    owed_chairs = (desks - chairs).clamp(min=0)
    free = (
        (layout.present & (layout.category == 0)).sum(-1, keepdim=True) - owed_diners - owed_chairs - owed_table.long()
    )
    due = only(owed_diners > 0, "dining_chair") | only(owed_table, "dining_table") | only(owed_chairs > 0, "chair")
    due = due | only((owed_chairs > 0) & (count("desk") == 0), "stool")
    barred = (
        only(beds > 0, *BEDS)
        | only(count("nightstand") >= 2 * beds, "nightstand")
        | only((tables > 0) | (free < 3), "dining_table")
        | only(diners > 0, "bar_stool")
        | only(free < 2, "dining_chair")
        | only((free < 2) & (chairs <= desks), "desk", "dressing_table")
    )
    return FORCE * ((due & (free < 1)).float() - (barred & ~due).float())
