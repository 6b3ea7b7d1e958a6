"""Lexicons, and a chart parser that finds every derivation that one gives a sentence."""
