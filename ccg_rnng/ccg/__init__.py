"""Combinatory Categorial Grammar: categories, rules and dependencies."""
