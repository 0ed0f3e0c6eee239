"""The fixed words of a line."""

from vecbattle.dex.ids import Ability, Cond

UNSTATED_LEVELS = (100, 50, 5)  # the last two only when both Pokémon have it
WEATHER_WORDS: dict[int, str] = {
    Cond.SUN: "Sun",
    Cond.RAIN: "Rain",
    Cond.SANDSTORM: "Sand",
    Cond.SNOW: "Snow",
    Cond.HAIL: "Hail",
    Cond.DESOLATE_LAND: "Harsh Sunshine",
    Cond.PRIMORDIAL_SEA: "Heavy Rain",
    Cond.DELTA_STREAM: "Strong Winds",
}
ALLY_WORDS: dict[int, str] = {Ability.BATTERY: "Battery boosted", Ability.POWER_SPOT: "Power Spot boosted"}
# For keywords of a `Field`, in the order in which they end a question.
CLOSING_WORDS = {
    "reflect": "through Reflect",
    "light_screen": "through Light Screen",
    "aurora_veil": "with an ally's Aurora Veil",
    "critical": "on a critical hit",
    "wonder_room": "in Wonder Room",
    "magic_room": "in Magic Room",
    "gravity": "under Gravity",
}
