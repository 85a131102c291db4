"""What the bridge remembers of a world, in SQLite."""
