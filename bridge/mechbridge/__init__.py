"""Damage automation for Foundry VTT. The public Python API is `mechbridge.rules`."""

__version__ = "0.1.0"
