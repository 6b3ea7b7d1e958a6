"""Tables of stimuli: reading them, settling their layout, and writing results."""
