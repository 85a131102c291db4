"""Reads what people type in the chat box."""
