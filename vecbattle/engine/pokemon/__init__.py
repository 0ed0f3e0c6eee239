"""What can happen to one Pokémon: its HP, stats, types, conditions, ability, item and forme."""
