"""Whether premises entail or contradict a hypothesis.

`inference` parses, `deciding` takes meanings and adds axioms, and `prover` looks for a proof.
"""
