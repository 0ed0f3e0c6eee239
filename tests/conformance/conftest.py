"""Every interface works in every format. Each file here tests one interface, and takes the fixture `format_id`.

A variant is compiled on first use, so the tests play a sample: one format of each variant.
`VECBATTLE_FORMATS` is a regular expression that picks among all the formats instead, as in `^gen3` or `.`.
"""

import os
import re

import pytest

from vecbattle.dex.formats import format_ids
from vecbattle.jit import Variant

SAMPLE = (
    "gen1randombattle",
    "gen2ou",
    "gen3randombattle",
    "gen3doublesou",
    "gen4randombattle",
    "gen4doublesou",
    "gen5ou",
    "gen5doublesou",
    "gen6ou",
    "gen6vgc2016",
    "gen7randombattle",
    "gen7doublesou",
    "gen8randombattle",
    "gen8vgc2022",
    "gen9randombattle",
    "gen9nationaldexdoubles",
    "gen9championsrandombattle",
    "gen9championsvgc2026regmb",
)


def sampled_formats():
    pattern = os.environ.get("VECBATTLE_FORMATS")
    return [each for each in format_ids() if re.search(pattern, each)] if pattern else list(SAMPLE)


@pytest.fixture(params=sampled_formats())
def format_id(request):
    return request.param


@pytest.fixture(autouse=True)
def no_default_variant(monkeypatch):
    """Code that forgets to enter its battle's variant would otherwise run as Gen 9, and here it raises."""
    monkeypatch.setattr(Variant, "fallback", None)
