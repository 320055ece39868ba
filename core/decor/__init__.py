"""What lies on, under and above the furniture, and the style of a room."""

from .kinds import KINDS

__all__ = ["KINDS"]
