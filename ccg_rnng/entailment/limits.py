"""How hard a problem is tried."""

DEFAULT_PARSES, MAX_PARSES = 8, 100
MAX_SENTENCES = 100
# In Z3's resource units, of which it gets through about five million a second.
DEFAULT_LIMIT, MAX_LIMIT = 2_000_000, 2**31
