"""What the bridge says in each state of an action, and to whom."""
