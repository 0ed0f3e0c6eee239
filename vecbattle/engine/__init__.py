"""The rules of a battle that no single move, ability or item owns."""

ONE_UNIT = True  # its folders are optimised together, so that calls between them can be inlined
