"""One unit attacks another: weapons, their traits, and the defender's reactions."""
