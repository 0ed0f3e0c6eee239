"""Clauses, and the rules that belong to a species."""
