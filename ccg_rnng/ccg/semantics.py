"""The path under which the manual has shown these two. They live in `ccg_rnng.semantics`."""

from ccg_rnng.semantics.logical_forms import formula, logical_form

__all__ = ["formula", "logical_form"]
