"""The rules of a battle that no single move, ability or item owns."""
