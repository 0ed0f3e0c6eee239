"""Steps whose chance is decided by the caller, or enumerated."""
