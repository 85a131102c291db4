"""Distances, bearings and pushes on Foundry's grids. Tokens, walls and regions are plain documents."""

from .grids import Bearing, Diagonals, Grid
from .layouts import grid_of
from .pushing import Push, push

__all__ = ["Bearing", "Diagonals", "Grid", "Push", "grid_of", "push"]
