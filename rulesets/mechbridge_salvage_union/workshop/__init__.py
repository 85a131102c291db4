"""Putting things right: patching, repair and Downtime."""
