"""A game, as JavaScript and C call it. A call's docstring becomes its comment in the header."""

from typing import Annotated, Any, TypeAlias

import numpy as np

from rummy_agents.export.portable.errors import FAULT, NEED_REASONS, Detail, told
from rummy_env._support.arrays import Array
from rummy_env.engine import knock, single
from rummy_env.engine.actions import DISCARD, NUM_ACTIONS, PLACES
from rummy_env.engine.backends.portable.calls import Int, Items, Local, Long, Struct
from rummy_env.engine.backends.rows import defined
from rummy_env.engine.bits import CARDS, DECK
from rummy_env.engine.deadwood import arrange
from rummy_env.engine.deal import start_game, start_round, stock_is_known
from rummy_env.engine.encode import write_observation
from rummy_env.engine.instructions import copy_state, popcount
from rummy_env.engine.jit import inner
from rummy_env.engine.layout import OBSERVATION_SIZES
from rummy_env.engine.legal import write_mask
from rummy_env.engine.melds import TableMelds, cleared, table_of
from rummy_env.engine.offer import offer_is_open
from rummy_env.engine.play import forfeit as give_up
from rummy_env.engine.refusals import (
    ALLOWED,
    WHY,
    Ruling,
    judge_knock,
    judge_pass,
    ruling_of,
    why_refused,
)
from rummy_env.engine.rule_fields import HOUSE_RULES, KNOCK, KNOCKING_PLAYERS, NEEDS, RULE_SPECS
from rummy_env.engine.scoring import hand_points
from rummy_env.engine.state import (
    MAX_HAND,
    MAX_PLAYERS,
    NOBODY,
    OVER,
    STATE,
    WENT_OUT,
    State,
    house_rules_of,
)


def struct_of(*fields: tuple[Any, ...]) -> np.dtype[Any]:
    return np.dtype(list(fields), align=True)


RULES = struct_of(*((name, np.int32) for name in RULE_SPECS))
STATUS = struct_of(
    ("scores", np.int64, MAX_PLAYERS),
    *((name, np.int32) for name in ("to_move", "phase", "round", "turn", "winner", "truncated")),
    *((name, np.int32) for name in ("is_offered", "stock_is_known")),
)
MELDING = struct_of(
    ("unmelded", np.int64),
    ("deadwood", np.int32),
    ("count", np.int32),
    ("actions", np.int32, MAX_HAND),
)
OUTCOME = struct_of(("kind", np.int32), ("scorer", np.int32), ("bonus", np.int32))

Game: TypeAlias = Annotated[State, Struct("game", STATE)]
ChangedGame: TypeAlias = Annotated[State, Struct("game", STATE, is_output=True)]
Rules: TypeAlias = Annotated[Any, Struct("rules", RULES)]
Melding: TypeAlias = Annotated[Any, Struct("melding", MELDING, is_output=True)]
NewObservation: TypeAlias = Annotated[Array, Items("int8", is_output=True)]
NewMask: TypeAlias = Annotated[Array, Items("int8", NUM_ACTIONS, is_output=True)]
BlankGame: TypeAlias = Annotated[State, Local(STATE)]

_PLACE_OF = {name: place for place, name in enumerate(RULE_SPECS)}
_DEFAULTS, _LOWS, _HIGHS = np.array(
    [(spec.number(spec.default), spec.low, spec.high) for spec in RULE_SPECS.values()]
).T.copy()
_NEEDS = np.array(
    [
        (_PLACE_OF[need.rule], _PLACE_OF[need.other], RULE_SPECS[need.other].number(need.value), r)
        for need, r in zip(NEEDS, NEED_REASONS, strict=True)
    ]
)
_FIRST_HOUSE_RULE = len(RULE_SPECS) - len(HOUSE_RULES)

# Compiled code can reach a field only by its name, so these two are written from the table.
_FIELDS = "".join(f"{{0}}.{name}, " for name in RULE_SPECS)
_values_of = inner(eval(f"lambda rules: ({_FIELDS.format('rules')})"))
_set_values = inner(defined(f"def run(game, values): {_FIELDS.format('game')} = values", struct_of))


@inner
def start(
    game: ChangedGame, rules: Rules, players: Int, seed: Long, detail: Detail, blank: BlankGame
) -> int:
    """Deal a new game. A seed from 0 up gives the same cards as it does in Python."""
    ruling = ruling_of(FAULT.bad_seed) if seed < 0 else set_rules(blank, rules, players)
    if ruling.reason == ALLOWED:
        start_game(blank, seed)
        copy_state(game, blank)
    return told(ruling, detail)


@inner
def step(
    game: ChangedGame,
    action: Int,
    ended: Annotated[State, Struct("game", STATE, is_output=True, may_be_null=True)],
    detail: Detail,
) -> int:
    """Play an action, and return what it brought about. One that is refused changes nothing.

    A round that ends is copied to `ended`, and a match's next one is dealt at once.
    """
    if not _is_sound(game):
        return -FAULT.not_a_game
    if not 0 <= action < NUM_ACTIONS:
        return -FAULT.bad_action
    outcome = single.play_if_legal(game, action)[0]
    if outcome == single.REFUSED:
        return told(why_refused(game, action), detail)
    if outcome == single.ROUND_ENDED:
        copy_state(ended, game)
        if game.phase != OVER:
            start_round(game)
    return outcome


@inner
def forfeit(game: ChangedGame) -> int:
    """End the game, with no winner, because the mover gives up."""
    if not _is_sound(game):
        return -FAULT.not_a_game
    if game.phase == OVER:
        return -WHY.game_over
    give_up(game)
    return 0


@inner
def observe(game: Game, seat: Int, observation: NewObservation, mask: NewMask) -> int:
    """Write what a seat knows, and 1 in `mask` for each action that it may play.

    The observation's size chooses the environment's version. House rules and Gin need rummy-v1.
    """
    if not _is_sound(game):
        return -FAULT.not_a_game
    if not 0 <= seat < game.num_players:
        return -FAULT.bad_seat
    if not can_hold(observation, game):
        return -FAULT.bad_observation
    write_observation(game, seat, observation)
    write_mask(game, seat, mask)
    return 0


@inner
def get_status(game: Game, status: Annotated[Any, Struct("status", STATUS, is_output=True)]) -> int:
    """Write what every seat knows of the game's progress. -1 stands for no seat."""
    if not _is_sound(game):
        return -FAULT.not_a_game
    for seat in range(MAX_PLAYERS):
        status.scores[seat] = game.scores[seat]
    status.to_move = NOBODY if game.phase == OVER else game.to_move
    status.phase, status.round, status.turn = game.phase, game.round, game.turn
    status.winner, status.truncated = game.winner, game.truncated
    status.is_offered = offer_is_open(game)
    status.stock_is_known = stock_is_known(game.restock, game.reshuffled)
    return 0


@inner
def check_pass(game: Game) -> int:
    """Return 0 if action 0 would decline the first upcard, and otherwise why not."""
    return -judge_pass(game).reason if _is_sound(game) else -FAULT.not_a_game


@inner
def plan_knock(game: Game, discard: Int, as_gin: Int, melding: Melding, detail: Detail) -> int:
    """Write the actions of the mover's best knock with this discard, which is the last of them."""
    if not _is_sound(game):
        return -FAULT.not_a_game
    if not 0 <= discard < CARDS:
        return -FAULT.bad_cards
    ruling = judge_knock(game, discard, as_gin != 0)
    if ruling.reason == ALLOWED:
        kept = game.hands[game.to_move] ^ PLACES[DISCARD + discard]
        _write_melding(kept, table_of(game, game.to_move), game.ace_points, melding)
        melding.actions[melding.count] = DISCARD + discard
        melding.count += 1
    return told(ruling, detail)


@inner
def get_knock(
    ended: Game,
    outcome: Annotated[Any, Struct("outcome", OUTCOME, is_output=True)],
    defence: Melding,
) -> int:
    """Write how the knock that ended a round came out, and how the defender's hand was counted."""
    if not _is_sound(ended):
        return -FAULT.not_a_game
    if ended.going_out != KNOCK or ended.ending != WENT_OUT:
        return -FAULT.no_knock
    outcome.kind, outcome.scorer, outcome.bonus = knock.knock_outcome(ended)
    hand, table = knock.defenders_hand(ended)
    _write_melding(hand, table, ended.ace_points, defence)
    return 0


@inner
def best_melds(rules: Rules, hand: Long, melding: Melding, detail: Detail, blank: BlankGame) -> int:
    """Write the melds that leave the least deadwood, and return what the whole hand counts."""
    ruling = set_rules(blank, rules, KNOCKING_PLAYERS)
    if ruling.reason != ALLOWED:
        return told(ruling, detail)
    if not _is_hand(hand):
        return -FAULT.bad_cards
    _write_melding(hand, cleared(table_of(blank, 0)), blank.ace_points, melding)
    return hand_points(hand, blank.ace_points)


@inner
def set_rules(blank: State, rules: Rules, players: int) -> Ruling:
    """Check rules, and put them in a state of zeros."""
    values = _values_of(rules)
    for place in range(len(values)):
        if values[place] != _DEFAULTS[place] and not _LOWS[place] <= values[place] <= _HIGHS[place]:
            return ruling_of(FAULT.bad_rule, 0, place)
    for need in _NEEDS:
        rule, other, value, reason = need[0], need[1], need[2], need[3]
        if values[rule] != _DEFAULTS[rule] and values[other] != value:
            return ruling_of(reason)
    if not 2 <= players <= MAX_PLAYERS:
        return ruling_of(FAULT.bad_players, 0, players)
    if rules.going_out == KNOCK and players != KNOCKING_PLAYERS:
        return ruling_of(FAULT.knocking_players, 0, players)
    _set_values(blank, values)
    blank.num_players = players
    return ruling_of(ALLOWED)


@inner
def can_hold(observation: Array, game: State) -> bool:
    """Whether an observation has the size of a version that tells the game's rules."""
    if len(observation) != OBSERVATION_SIZES[0]:
        return len(observation) in OBSERVATION_SIZES
    for place, value in enumerate(house_rules_of(game)):
        if value != _DEFAULTS[_FIRST_HOUSE_RULE + place]:
            return False
    return True


@inner
def _is_sound(game: State) -> bool:
    """Enough to keep the searches short. Any other damage meets the bounds checks."""
    if not (2 <= game.num_players <= MAX_PLAYERS and 0 <= game.to_move < game.num_players):
        return False
    for seat in range(MAX_PLAYERS):
        if not _is_hand(game.hands[seat]):
            return False
    return bool(0 <= game.phase <= OVER)


@inner
def _is_hand(cards: int) -> bool:
    return not (cards & ~DECK) and popcount(cards) <= MAX_HAND


@inner
def _write_melding(hand: int, table: TableMelds, ace_points: int, melding: Melding) -> None:
    best = arrange(hand, table, ace_points)
    melding.unmelded, melding.deadwood = best.unmelded, best.deadwood
    melding.count = knock.list_lay_downs(hand, table, ace_points, melding.actions)
