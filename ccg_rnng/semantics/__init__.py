"""What derivations mean."""
