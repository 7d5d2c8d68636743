"""Choosing training data: similarity measures, budgets and n-gram models."""
