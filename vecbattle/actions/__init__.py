"""The numbering of actions, and which of them are legal."""
