"""Puts the PPO example's network inside a tree search, and plays that against the network alone.

python examples/ppo_search.py
"""

import argparse
from pathlib import Path

from ppo_policy import WEIGHTS, load_network, load_policy

import vecbattle
from vecbattle.search import PUCT


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    parser.add_argument("--leaves", type=int, default=200, help="for each decision")
    parser.add_argument("--battles", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    searcher, alone = PUCT(load_network(options.weights), options.leaves), load_policy(options.weights)
    result = vecbattle.rollout("gen9randombattle", options.battles, options.seed, p1=searcher, p2=alone, progress=True)
    print(f"the search won {result.p1_wins / options.battles:.1%} of {options.battles:,} battles against its network")


if __name__ == "__main__":
    main()
