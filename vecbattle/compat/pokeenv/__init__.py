"""poke-env's classes on our battles, and our policies on a server; docs/poke-env.md is the manual."""

from vecbattle.compat.extras import needs_poke_env

with needs_poke_env():
    from vecbattle.compat.pokeenv.opponent import as_opponent
    from vecbattle.compat.pokeenv.orders import action_to_order, order_to_action
    from vecbattle.compat.pokeenv.player import PolicyPlayer

__all__ = ["PolicyPlayer", "action_to_order", "as_opponent", "order_to_action"]
