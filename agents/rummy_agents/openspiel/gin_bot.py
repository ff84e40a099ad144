"""A bot for OpenSpiel's own `gin_rummy`, at our table."""

from typing import Any

from pyspiel import gin_rummy as peer

from rummy_agents.openspiel.adapter import Adapter, MakeBot
from rummy_agents.openspiel.gin_states import (
    PEER_CARDS,
    PEER_DRAWS,
    PEER_MELDS,
    TAKE,
    outlasts_peer,
    peer_actions,
    peer_game,
    shortest_round,
)
from rummy_agents.openspiel.histories import STOCK_DRAW
from rummy_env import Game, IllegalMoveError, View, best_melds


class GinRummyBot(Adapter):
    """Seats a `pyspiel.Bot` that plays OpenSpiel's own `gin_rummy`, at our Gin.

    It sees each round as a game, with hidden cards that are dealt anew for each move. It chooses
    its own melds when it knocks, and the engine defends for it.

    Args:
        make_bot: Called as `make_bot(game, player, seed)`, and again when the player changes.
        name: What results call the bot.
        seed: Decides the hidden cards, and the seeds that `make_bot` gets.
    """

    def __init__(self, make_bot: MakeBot, name: str = "gin_rummy", seed: int | None = None) -> None:
        super().__init__(make_bot, name, seed)
        self.decisions = 0
        """How many draws, passes, discards and knocks it has been asked for."""
        self.overruled = 0
        """How many of those our rules forbade, so that another move was played."""

    def reset(self) -> None:
        """Forget the last game."""
        super().reset()
        self._plan: list[str] = []  # the rest of the turn

    def choose(self, view: View) -> str:
        """The bot's move, or the nearest that our rules allow.

        Args:
            view: The mover's. It may have only part of the round's history, or none.
        """
        game, start = peer_game(view.rules)
        last, seen = self._last_view, self._seen(view)
        if view.legal_moves == (STOCK_DRAW,):
            # Both declined the first upcard. A bot that was overruled there would ask for it again.
            return STOCK_DRAW
        self.decisions += not view.melds
        if self._plan and last and view.history and view.history[:-1] == last.history:
            return self._plan.pop(0)
        self._plan = []
        if view.melds:  # a knock that this bot did not begin
            return next(iter(view.knocks))

        if seen is None or outlasts_peer(seen):
            seen = shortest_round(view, self._random)
        starter = int(seen.events[0].seat or 0) if seen.events else view.seat
        state = start.clone()
        actions = peer_actions(seen, starter, self._random)
        moves = _moves_of(self._bot_at(game, int(view.seat != starter), state, actions), state)
        if not _allows(view, moves):
            self.overruled += 1
            return _instead(view)
        move, *self._plan = moves
        return move


def _moves_of(bot: Any, state: Any) -> list[str]:
    """The bot's moves until it would learn something new: to a stock draw, or the turn's end."""
    player, moves, discard = state.current_player(), [], []
    while state.current_player() == player:
        phase, action = state.current_phase(), bot.step(state)
        if action not in state.legal_actions():  # OpenSpiel does not check every action itself
            raise IllegalMoveError(f"action {action} is not legal here in OpenSpiel's gin_rummy")
        if action < len(PEER_CARDS):
            discard.append(f"discard {PEER_CARDS[action]}")  # there it comes before the melds
        elif action in PEER_MELDS:
            moves.append(f"meld {' '.join(PEER_MELDS[action])}")
        elif phase in (peer.FIRST_UPCARD, peer.DRAW):
            moves.append(PEER_DRAWS[action])
        state.apply_action(action)
    return moves + discard


def _allows(view: View, moves: list[str]) -> bool:
    """The games differ only over discarding the card just taken, so the engine judges that."""
    taken = view.discard_pile[-1] if moves[0] == TAKE else view.taken
    if moves[-1] != f"discard {taken}":
        return True
    game = Game.from_view(view, seed=0)
    try:
        for move in moves:
            game.step(move)
    except IllegalMoveError:
        return False
    return True


def _instead(view: View) -> str:
    """The move for a bot that would throw the upcard back, and so wants to keep its hand."""
    if view.phase == "draw":
        return STOCK_DRAW  # after which it can still keep that hand, and knock with it

    def deadwood_after(move: str) -> int:
        kept = [card for card in view.hand if f"discard {card}" != move]
        return best_melds(kept, view.rules).deadwood

    discards = [move for move in view.legal_moves if move.startswith("discard")]
    return next(iter(view.knocks), None) or min(discards, key=deadwood_after)
