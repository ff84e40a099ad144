"""A transcript as text."""

import os
from collections.abc import Iterator, Sequence

from rummy_env._support.files import MAX_TEXT_BYTES
from rummy_env._support.writing import write_atomically
from rummy_env.boundary.base_game import BaseGame
from rummy_env.boundary.calls import in_words
from rummy_env.boundary.states import pile_of
from rummy_env.engine.actions import DRAW_STOCK, is_draw
from rummy_env.errors import RummyError
from rummy_env.events import RESHUFFLE, RoundResult
from rummy_env.notation.cards import CARD_NAMES
from rummy_env.notation.knocks import GIN, PASS
from rummy_env.transcripts import substitutes
from rummy_env.transcripts.header import HOLDS, write_rules
from rummy_env.transcripts.players import labels_of, write_names
from rummy_env.transcripts.transcript import MAX_MOVES, RECORD_FORMAT, Transcript


def save_transcript(transcript: Transcript, path: str | os.PathLike[str]) -> None:
    write_atomically(path, transcript_text(transcript).encode())


def transcript_text(transcript: Transcript) -> str:
    if transcript.text is not None:  # written afresh, its stand-ins would pass for real cards
        return transcript.text
    header = [
        f"format: {RECORD_FORMAT if transcript.substitutes else 1}",
        f"rules: {write_rules(transcript.rules)}",
        f"players: {write_names(transcript.names)}",
        f"seed: {transcript.seed}",
    ]
    text = "\n".join([*header, *_rounds(transcript), ""])
    if len(transcript.actions) > MAX_MOVES or len(text.encode()) > MAX_TEXT_BYTES:
        raise RummyError(f"this game is too long for a record: {MAX_MOVES:,} moves, or 1 MB")
    return text


def _rounds(transcript: Transcript) -> Iterator[str]:
    labels, game = labels_of(transcript.names), next(transcript.positions(BaseGame))
    yield from _deal(game, labels)
    played_by = (*transcript.played_by, None)  # a forfeit is the seat's own player's
    turn: list[str] = []
    while (step := len(game.actions)) < len(transcript.actions):
        seat, finished = game._state["to_move"], len(game.rounds)
        label, by = labels[seat], played_by[step]
        if by is not None:
            label = substitutes.write_label(by, label, transcript.names)
        move, count = in_words(game._state, transcript.actions, step)
        turn.append(_with_card_drawn(game, move, transcript.actions[step]))
        for action in transcript.actions[step : step + count]:
            game.step(action)
        changes_hands = played_by[step + count] != by
        if len(game.rounds) > finished or game.to_move != seat or changes_hands:
            yield f"{label}: {'; '.join(turn)}"
            turn = []
        if len(game.rounds) > finished:
            yield _result(game.rounds[-1], labels)
            yield from () if game.is_over else _deal(game, labels)
        elif game._events()[-1].move == RESHUFFLE:
            yield f"reshuffle: {' '.join(_stock(game))}"
    turn += ["forfeit"] * transcript.forfeited
    if turn:
        yield f"{labels[game._state['to_move']]}: {'; '.join(turn)}"
    elif not game.history:
        yield f"first: {labels[game._state['to_move']]}"


def _deal(game: BaseGame, labels: Sequence[str]) -> Iterator[str]:
    yield f"\nround {game._state['round']}"
    for label, hand in zip(labels, game.hands, strict=True):
        yield f"{label} {HOLDS}: {' '.join(hand)}"
    yield f"upcard: {pile_of(game._state)[-1]}"
    yield f"stock: {' '.join(_stock(game))}"


def _stock(game: BaseGame) -> list[str]:
    """The stock's cards, top card first."""
    return [CARD_NAMES[card] for card in game._state["stock"][: game._state["stock_size"]][::-1]]


def _with_card_drawn(game: BaseGame, move: str, action: int) -> str:
    if move == PASS or not is_draw(action):
        return move
    pile = "stock" if action == DRAW_STOCK else "pile"
    top = game._state[pile][game._state[f"{pile}_size"] - 1]
    return f"{move} {CARD_NAMES[top]}"


def _result(result: RoundResult, labels: Sequence[str]) -> str:
    scores = ", ".join(f"{name} {n}" for name, n in zip(labels, result.scores, strict=True))
    out = "Nobody" if result.went_out is None else labels[result.went_out]
    if result.knock is None:
        return f"# {out} went out. Scores: {scores}"
    how = {GIN: "went gin", "undercut": "knocked and was undercut"}.get(
        result.knock.kind, "knocked"
    )
    counts = ", ".join(f"{name} {n}" for name, n in zip(labels, result.hand_values, strict=True))
    return f"# {out} {how}. Deadwood: {counts}. Scores: {scores}"
