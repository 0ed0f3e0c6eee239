"""Finds the callbacks of Showdown's that a mod does not account for: `python -m vecbattle.mods.completeness MOD`."""

import sys
from collections.abc import Iterator

from vecbattle.dex.tables import built_dex
from vecbattle.dex.variants import variant_for
from vecbattle.effects.registry import declarations, describe


def gaps(mod: str) -> Iterator[str]:
    """A sentence for each callback that has no handler, or whose handler was written for other code of Showdown's."""
    variant_for(mod).import_layers()
    for key, callback in built_dex(mod)[1].items():
        found = declarations(mod, key)
        if all(declaration.inherits for _, declaration in found):
            yield f"{describe(key)}, with no handler"
        elif built_dex(found[0][0])[1][key].fingerprint != callback.fingerprint:
            yield f"{describe(key)} otherwise than in {found[0][0]}"


if __name__ == "__main__":
    print(*gaps(sys.argv[1]), sep="\n")
