"""Measures the real `mechbridge run`, each figure beside a baseline from the same run."""
