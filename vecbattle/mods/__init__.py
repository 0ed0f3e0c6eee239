"""Other generations, and Champions. Each holds only what differs from its parent; see docs/generations.md."""
