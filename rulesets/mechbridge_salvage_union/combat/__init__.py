"""One unit attacks another: the roll, the weapon's traits and the defender's reactions."""
