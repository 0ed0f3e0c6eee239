"""Parts that plug into lower layers. They are named here, as Gymnasium names an environment, and load on first use."""

PLAYERS = {"mcts": "vecbattle.search:MCTS"}
# For each class of another library's players, the function that makes a `Chooser` or a `Policy` of one.
PLAYER_ADAPTERS = {
    ("poke_env.player", "Player"): "vecbattle.compat.pokeenv.opponent:as_opponent",
    ("stable_baselines3.common.base_class", "BaseAlgorithm"): "vecbattle.players.adapters:from_sb3",
}
BATTLE_VIEW = "vecbattle.compat.pokeenv.views:view_of"
RED_ENV = "vecbattle.red.environment:RedEnv"
