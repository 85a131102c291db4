"""Gets an action's changes into the world exactly once, and back out again."""
