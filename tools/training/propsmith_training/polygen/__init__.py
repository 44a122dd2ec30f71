"""PolyGen: the vertex model, the face model and their data."""
