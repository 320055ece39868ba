"""Constraints on batched tensors, and the finishing, repair and judging that use them."""
