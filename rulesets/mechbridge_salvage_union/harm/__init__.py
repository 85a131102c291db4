"""What befalls a unit: damage, the critical tables, escape, injury and an overloaded reactor."""
