"""Lambda terms, the formulas of predicate logic, and their notations."""
