"""A package for the tests, since a dependency of lambeq installs another of this name."""
