"""Answers the requests that are neither a ruleset's action nor a ruling on one."""
