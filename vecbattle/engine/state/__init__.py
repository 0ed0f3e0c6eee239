"""A battle's structs, and what can be read or recorded without asking any effect."""
