"""Semantic relatedness from any moment of a wiki's history."""
