"""What a session has seen and scored so far."""

from collections.abc import Mapping

from vecbattle.red.memory import NOT_YET_SET, State
from vecbattle.red.milestones import score_of

KINDS = ("pokemon", "badges", "locations", "milestones")


class Progress:
    """It only grows, though the game clears some events and a saved state can take a badge away."""

    def __init__(self) -> None:
        self.seen: dict[str, list[str]] = {kind: [] for kind in KINDS}

    @property
    def score(self) -> float:
        return score_of(self.seen["badges"], self.seen["milestones"])

    def new_in(self, state: State) -> dict[str, list[str]]:
        if state["player_name"] == NOT_YET_SET:  # no game has begun, and map 0 is not yet Pallet Town
            return {}
        species = dict.fromkeys(each["species"] for each in state["pokemons"])
        shown = zip(KINDS, (species, state["badges"], [state["location"]], state["milestones"]), strict=True)
        return {kind: new for kind, names in shown if (new := [name for name in names if name not in self.seen[kind]])}

    def add(self, new: Mapping[str, list[str]]) -> None:
        for kind in KINDS:
            self.seen[kind] += new.get(kind, ())

    def summary(self, steps: int) -> str:
        lines = [f"Score: {self.score:g}", f"Steps: {steps}"]
        for kind, names in self.seen.items():
            lines += ["", f"{kind.capitalize()}: {len(names)}", *(f"- {name}" for name in names)]
        return "\n".join(lines) + "\n"
