"""Decor."""
