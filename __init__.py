"""Furnisher: furnishes rooms with a diffusion model."""
