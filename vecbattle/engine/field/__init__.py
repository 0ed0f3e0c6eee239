"""Targets, conditions of sides and the field, and the events that pass over the whole field."""
