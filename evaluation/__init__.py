"""`furnisher evaluate`: the figures that the papers report. docs/evaluation.md has the method."""
