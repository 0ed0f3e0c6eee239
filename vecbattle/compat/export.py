"""Exports all of `data/` from the pinned Showdown again: `python -m vecbattle.compat.export`."""

import gzip
from pathlib import Path

from tqdm import tqdm

from vecbattle.compat.node import run_script
from vecbattle.dex.files import bundled, table


def export_dex(folder: Path) -> None:
    run_script("export-dex.js", str(folder))


def export_legality() -> bytes:
    """What `data/legality.json.gz` holds."""
    return run_script("export-legality.js").encode()


def generate_teams(pool_name: str, count: int) -> list[str]:
    """The first teams of a pool, packed, fresh from Showdown's generators."""
    format_id, _version = pool_name.split("-")
    return run_script("generate-teams.js", format_id, str(count)).splitlines()


def write_pool(name: str, packed_teams: list[str]) -> None:
    # These read the tables on import, so they must come after the tables' export.
    from vecbattle.teams.packed import unpack_line
    from vecbattle.teams.pool_file import PoolFile, encode_pool
    from vecbattle.teams.pools import TeamPool, pool_path

    teams = [unpack_line(line) for line in packed_teams]
    digest = TeamPool.from_teams(teams).digest
    path = pool_path(name)
    if not path.exists():
        path.write_bytes(encode_pool(teams, digest))
    elif PoolFile(path.read_bytes()).digest != digest:
        raise SystemExit(f"Showdown now gives other teams for {name}. Give it a new version in data/pools/index.json.")


def main() -> None:
    export_dex(bundled("data"))
    bundled("data/legality.json.gz").write_bytes(gzip.compress(export_legality(), mtime=0))
    for name, count in tqdm(table("pools/index")["sizes"].items(), desc="Exporting pools", unit="pool"):
        write_pool(name, generate_teams(name, count))


if __name__ == "__main__":
    main()
