"""The verdicts on an array of questions."""

from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch.checks import checked_flag
from vecbattle.calc.kernels import run
from vecbattle.calc.layout import InputArrays, QueryInputs
from vecbattle.calc.verdict.layout import BRANCH_LIMIT, Answer, Branch, Memory, Options, Remainder
from vecbattle.calc.verdict.rounds import find_answers
from vecbattle.calc.verdict.shortfalls import MOST_USES_NAMED
from vecbattle.calc.verdict.wording import in_words
from vecbattle.dex.ids import Ability, Cond
from vecbattle.dex.spreads import whole_number
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.state.queries import is_berry
from vecbattle.engine.state.records import Log
from vecbattle.jit import using
from vecbattle.jit.structs import dtype_of

MOST_USES = 100
_ANSWER_DTYPE, _BRANCH_DTYPE, _REMAINDER_DTYPE = dtype_of(Answer), dtype_of(Branch), dtype_of(Remainder)
_STATUS_CAUSES = (Cond.BURN, Cond.POISON, Cond.TOXIC, -Ability.POISON_HEAL)
_MOST_HP_GAINED = 255 * 2 * 2  # by a change of forme, while Dynamaxed


class Chances(NamedTuple):
    """Which kinds of luck a verdict counts, besides the rolls."""

    accuracy: bool = False
    critical_hits: bool = False
    varying_hits: bool = False

    def checked(self) -> "Chances":
        return Chances(*map(checked_flag, self._fields, self))


class Verdict:
    """How soon attacks knock out, with all that happens between and after them. Arrays have the questions' shape."""

    def __init__(
        self,
        inputs: InputArrays,
        queries: NDArray[np.void],
        chances: Chances,
        summaries: NDArray[np.void] | None = None,
    ) -> None:
        """The last axis of `queries` holds the attacks of one question. `summaries` are those of its rolls."""
        self._inputs, self._queries, self._chances = inputs, queries, chances.checked()
        self._summaries = summaries

    @property
    def shape(self) -> tuple[int, ...]:
        return self._queries.shape[:-1]

    def __getitem__(self, key: Any) -> Self:
        key = (*key, slice(None)) if isinstance(key, tuple) else (key, slice(None))
        return type(self)(self._inputs, np.array(self._queries[key], order="C"), self._chances)

    def _answers(self, rounds: int, log: Log | None = None, **switches: bool) -> NDArray[np.void]:
        inputs, answers = self._inputs, np.empty(self.shape, _ANSWER_DTYPE)
        if not answers.size:
            return answers
        mons = inputs.defenders["mon"] if inputs.defenders is not None else np.asarray(inputs.battles)["mons"]
        length = int((mons if self._summaries is None else self._summaries)["max_hp"].max()) + _MOST_HP_GAINED
        lent = (
            np.empty(BRANCH_LIMIT, _BRANCH_DTYPE),
            np.empty(BRANCH_LIMIT * length),
            np.empty(length, _REMAINDER_DTYPE),
        )
        options = Options(self._queries.shape[-1], rounds, **self._chances._asdict(), **switches)
        run(
            find_answers,
            QueryInputs(*inputs),
            self._queries,
            options,
            Memory(*lent, log, self._summaries, length),
            answers,
            answers.size,
        )
        if answers["too_varied"].any():
            raise ValueError(f"these attacks can leave the battle in over {BRANCH_LIMIT:,} states; count less luck")
        return answers

    @cached_property
    def _soonest(self) -> NDArray[np.void]:
        return self._answers(MOST_USES_NAMED, until_possible=True, only_chance=True)

    @property
    def uses(self) -> NDArray[np.int32]:
        """The fewest uses that can knock the defender out, or 0 if 9 cannot."""
        return np.where(self._soonest["chance"] > 0, self._soonest["rounds"], 0)[()]

    @property
    def chance(self) -> NDArray[np.float64]:
        """That `uses` uses do."""
        return self._soonest["chance"].copy()[()]

    def within(self, uses: int, *, end_of_turn: bool = True) -> NDArray[np.float64]:
        """The chance of a knock-out in so many uses or fewer. `end_of_turn=False` stops right after the last hit."""
        answers = self._answers(whole_number("uses", uses, 1, MOST_USES))
        return answers["chance" if checked_flag("end_of_turn", end_of_turn) else "chance_by_attacks"].copy()[()]

    def _drop_idle_causes(self, answers: NDArray[np.void], suspects: list[int], **without: bool) -> None:
        """What starts along the way, such as a berry or a Toxic Orb's poison, is not named if it changes nothing."""
        causes = answers["causes"]
        if (is_suspect := np.isin(causes, suspects)).any():
            bare = self._answers(MOST_USES_NAMED, Log(), until_possible=True, **without)
            is_gone = (causes[..., None] != bare["causes"][..., None, :]).all(-1)
            in_vain = bare["rounds"] == answers["rounds"]
            in_vain &= np.isclose(bare["chance"], answers["chance"], 0, 1e-12)
            in_vain &= (answers["rounds"] > 1) | np.isclose(bare["chance_by_attacks"], answers["chance_by_attacks"])
            causes[is_suspect & is_gone & in_vain[..., None]] = 0

    @cached_property
    def text(self) -> NDArray[np.object_]:
        """Such as "82.4% chance to 2HKO after Leftovers recovery", or "" where `uses` is 0."""
        answers, words = self._answers(MOST_USES_NAMED, Log(), until_possible=True), np.empty(self.shape, object)
        setups, places = self._inputs.setups, self._queries["setup"][..., 0]
        with using(self._inputs.rules):
            berries = [each for each in np.unique(answers["causes"]).tolist() if each < 0 and is_berry(-each)]
            counts_layers = self._inputs.battles is None and not MECHANICS.ivs_are_dvs
        self._drop_idle_causes(answers, [*berries, *_STATUS_CAUSES], without_defenders_item=True)
        self._drop_idle_causes(answers, [Cond.SALT_CURE, *_STATUS_CAUSES], without_secondaries=True)
        for index in np.ndindex(self.shape):
            chance, by_attacks, rounds, _, is_overkill, _, noted = answers[index].item()
            causes = [] if is_overkill and by_attacks == 1 else np.asarray(noted).tolist()
            spikes = int(setups["spikes"][places[index]]) if counts_layers else 0
            is_sum = self._queries.shape[-1] > 1
            words[index] = in_words(rounds if chance else 0, chance, by_attacks, causes, spikes, is_sum)
        return words

    def __repr__(self) -> str:
        return f"<Verdict of shape {self.shape}>" if self.shape else f"<Verdict {self}>"

    def __str__(self) -> str:
        return repr(self) if self.shape else self.text.item() or f"no KO in {MOST_USES_NAMED} uses"


def in_full(verdict: Verdict) -> NDArray[np.void]:
    """The answers on the soonest knock-outs, found with no short cut."""
    return verdict._answers(MOST_USES_NAMED, until_possible=True)


def rolls_change(verdict: Verdict) -> NDArray[np.bool_]:
    """Whether a later use that the verdict counts has other rolls than the first."""
    return in_full(verdict)["rolls_change"]
