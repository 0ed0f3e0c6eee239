"""What lines tell of the weather and of the conditions of the field and the sides."""

from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.records import Token
from vecbattle.jit import I16, Array, clear, compiled, copy, inlined, scratch
from vecbattle.tracking.effect_ids import ABSENT, MEANINGS
from vecbattle.tracking.fields import Fields, effect_in, name_in, occupied_place
from vecbattle.tracking.places import NOWHERE, side_at
from vecbattle.tracking.state import MOST_LAYERS, ConditionHistory, Setter, SideCondition, SideFacts, View, member_at


@compiled
def keep_listed(effects: Array[I16], length: int, effect: int, starts: bool) -> None:
    """Adds an effect to a list that is in order of starting, or takes it out. A full list takes no more."""
    for index in range(length):
        if effects[index] in (effect, 0):
            if starts:
                effects[index] = effect
                return
            for later in range(index, length):
                effects[later] = effects[later + 1] if later + 1 < length else 0
            return


@inlined
def is_on_field(view: View, effect: int) -> bool:
    """For one that is neither a `Terrain` nor a `Room`."""
    for other in view.others:
        if other == effect:
            return True
    return False


@compiled
def _note_setter(setter: Setter, view: View, fields: Fields) -> None:
    place = occupied_place(view, fields.first[Token.OF]) if fields.first[Token.OF] else view.mover - 1
    clear(setter)
    if place != NOWHERE and view.spots[place].member:
        setter.item, setter.member = member_at(view, place).item, view.spots[place].member
        setter.side = side_at(view, place)


@compiled
def on_weather(view: View, fields: Fields) -> None:
    view.weather_effect, view.weather = name_in(fields), MEANINGS.of[name_in(fields)].weather
    view.weather_clock = int(view.weather != 0)
    _note_setter(view.weather_setter, view, fields)


@compiled
def on_side_condition(view: View, fields: Fields, starts: bool) -> None:
    side = fields.first[Token.SIDE] % len(view.teams)
    team, condition = view.teams[side], MEANINGS.of[effect_in(fields)].side_condition
    if condition != ABSENT:
        most = MOST_LAYERS[condition] if condition < SideCondition.REFLECT else 1
        team.conditions[condition] = min(team.conditions[condition] + 1, most) if starts else 0
    if view.detailed:
        keep_listed(team.history.started, len(team.history.started), effect_in(fields), starts)
        if condition >= SideCondition.REFLECT:
            _note_setter(team.history.setters[condition], view, fields)
    if SHAPE.is_multi:  # partners share theirs
        copy(view.teams[side ^ 2].conditions, team.conditions)
        copy(view.teams[side ^ 2].history, team.history)


@compiled(cold=True)
def _trade_conditions(first: SideFacts, second: SideFacts) -> None:
    held = scratch(ConditionHistory)
    for kind in range(len(first.conditions)):
        first.conditions[kind], second.conditions[kind] = second.conditions[kind], first.conditions[kind]
    copy(held, first.history)
    copy(first.history, second.history)
    copy(second.history, held)


@inlined
def swap_side_conditions(view: View) -> None:
    """In a free-for-all they go round, from p1 to p4, p2, p3 and back."""
    if SHAPE.is_free_for_all:
        for side in (3, 1, 2):
            _trade_conditions(view.teams[0], view.teams[side])
    else:
        for side in range(0, SHAPE.sides, 2):
            _trade_conditions(view.teams[side], view.teams[side + 1])


@compiled
def on_field_condition(view: View, fields: Fields, starts: bool, lasts: bool) -> None:
    meaning = MEANINGS.of[effect_in(fields)]
    if meaning.terrain:
        view.terrain, view.terrain_clock = meaning.terrain if starts else 0, int(starts)
        _note_setter(view.terrain_setter, view, fields)
    elif meaning.room != ABSENT:
        view.rooms[meaning.room] = int(starts)
    elif lasts:
        keep_listed(view.others, len(view.others), effect_in(fields), starts)
