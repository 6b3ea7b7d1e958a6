"""The one way in which a model decodes: search, widen where the analysis was lost, and rerank."""
