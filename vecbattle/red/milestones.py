"""The badges and story events that score."""

from collections.abc import Sized

from vecbattle.red import addresses

BADGES = ("BOULDER", "CASCADE", "THUNDER", "RAINBOW", "SOUL", "MARSH", "VOLCANO", "EARTH")
BADGE_POINTS, MILESTONE_POINTS = 10.0, 5.0
_EVENT_FLAGS = {
    "GOT_STARTER": 34,
    "DELIVERED_PARCEL": 56,
    "GOT_POKEDEX": 37,
    "BEAT_BROCK": 119,
    "BEAT_MISTY": 191,
    "GOT_SS_TICKET": 1372,
    "GOT_HM01": 1504,
    "BEAT_SURGE": 359,
    "BEAT_ERIKA": 425,
    "GOT_POKE_FLUTE": 296,
    "BEAT_KOGA": 601,
    "BEAT_SABRINA": 865,
    "BEAT_BLAINE": 665,
    "BEAT_GIOVANNI": 81,
    "BEAT_LANCE": 2302,
    "BEAT_CHAMPION": 2305,
}
MILESTONES = tuple(_EVENT_FLAGS)


def read_badges(memory: bytes) -> list[str]:
    return [badge for bit, badge in enumerate(BADGES) if memory[addresses.BADGES] >> bit & 1]


def read_milestones(memory: bytes) -> list[str]:
    flags = memory[addresses.EVENTS]
    return [name for name, flag in _EVENT_FLAGS.items() if flags[flag // 8] >> flag % 8 & 1]


def score_of(badges: Sized, milestones: Sized) -> float:
    return BADGE_POINTS * len(badges) + MILESTONE_POINTS * len(milestones)
