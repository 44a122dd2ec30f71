"""Trains the networks of a Propsmith pack."""
