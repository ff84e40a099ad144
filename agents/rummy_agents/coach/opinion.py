"""What a learned bot makes of positions, in the form that its cost head reads."""

from typing import NamedTuple

import numpy as np

from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.analysis.knocking import plays_knocking
from rummy_agents.analysis.options import DISCARD_SLOT, MAX_TOKENS, STOCK_SLOT, TAKE_SLOT
from rummy_agents.bots.learned.bot_file import Network
from rummy_agents.bots.learned.cost_head import HeadInputs
from rummy_agents.bots.learned.network import forward_numpy
from rummy_env import LAYOUT
from rummy_env._support.arrays import Array
from rummy_env.engine.actions import DISCARD, DRAW_DISCARD, DRAW_STOCK, LAYOFF_SET, is_lay_down

_CHUNK = 128  # positions in one pass, to stay in the processor's cache
_NO_OPTION_GAP = 10.0  # added for a move that the bot never considers, whose logit is untrained
_LARGEST_GAP = 40.0
KNOCK_COLUMN = MAX_TOKENS


class Opinion(NamedTuple):
    """A *choice* is a draw or a discard: a move after which chance or another seat acts.

    Under knocking the knock is a choice too, gin included, in one more column: KNOCK_COLUMN. Its
    action is its first lay-down. A position within a knock is no decision, and means nothing here.
    """

    favourite: Array
    """[position]: the move that the bot likes best, which may be a meld or a lay-off."""
    options: Array
    """[position, slot]: the moves that it considers, or NO_MOVE."""
    choices: Array
    """[position, column]: each legal choice's action, or NO_MOVE."""
    best: Array
    """[position]: the column of the choice that it likes best."""
    gaps: Array
    """[position, column]: how far each choice's logit falls short of that one's."""
    considered: Array
    """[position, column]: whether each choice is among the options."""
    cards: Array
    """[position, column, width]: the embedding of each choice's card."""
    summary: Array
    context: Array
    log_odds: Array
    eagerness: Array
    """[position]: how far the favourite's logit exceeds the best draw's or discard's."""

    def position(self, rows: Array) -> Array:
        """[row, feature]: what the cost head reads of these positions as a whole."""
        extras = self.log_odds[rows].clip(-5, 5) / 2, *_scaled(self.eagerness[rows])
        best_card = self.cards[rows, self.best[rows]]
        parts = _normalised(self.summary[rows]), self.context[rows], _normalised(best_card)
        return np.column_stack([*parts, *extras])

    def inputs(self, rows: Array, columns: Array) -> HeadInputs:
        """What the cost head reads of the choices at these rows and columns of `choices`."""
        gaps, actions = self.gaps[rows, columns], self.choices[rows, columns]
        takes_or_knocks = (actions == DRAW_DISCARD) | (columns == KNOCK_COLUMN)
        extras = *_scaled(gaps), takes_or_knocks, ~self.considered[rows, columns]
        choice = np.column_stack([_normalised(self.cards[rows, columns]), *extras])
        return HeadInputs(self.position(rows), self.log_odds[rows], choice, gaps)


def opinion_of(network: Network, patience: int | None, seen: Array, masks: Array) -> Opinion:
    """Run a network on positions, each observed by the seat that is to move.

    Args:
        network: The one that plays this setting.
        patience: The bot file's.
        seen: [position, entry]: observations from the engine, which are not checked.
        masks: [position, action]: their action masks.
    """
    feature_set, count, rows = network.feature_set, len(seen), np.arange(len(seen))
    tokens, context, options, _ = feature_set.of(seen, masks, patience, even_if_forced=True)
    logits = np.empty(options.shape, np.float32)
    cards = np.empty((count, MAX_TOKENS, network.shape.width), np.float32)
    value = np.empty(count, np.float32)
    summary = np.empty((count, network.shape.summary_width), np.float32)
    for start in range(0, count, _CHUNK):
        part = slice(start, start + _CHUNK)
        logits[part], value[part], cards[part], summary[part] = forward_numpy(
            network.weights, network.shape.depth, feature_set, tokens[part], context[part]
        )
    logits *= network.temperature  # undoes the division for play, to give the logits as trained
    offered = np.where(options == NO_MOVE, -np.inf, logits).reshape(count, options[0].size)
    favourite = options.reshape(offered.shape)[rows, offered.argmax(axis=1)]

    # Tokens are the hand's cards in order. When drawing, the two draws take the first columns.
    held = np.argsort(seen[:, LAYOUT["hand"].slice] == 0, axis=1, kind="stable")[:, :MAX_TOKENS]
    choices = np.where(masks[rows[:, None], DISCARD + held], DISCARD + held, NO_MOVE)
    own, considered = logits[:, :, DISCARD_SLOT].copy(), options[:, :, DISCARD_SLOT] != NO_MOVE
    drawing = np.flatnonzero(masks[:, DRAW_STOCK])
    top = options[drawing][:, :, [TAKE_SLOT, STOCK_SLOT]].max(axis=2).argmax(axis=1)
    for action, slot in ((DRAW_STOCK, STOCK_SLOT), (DRAW_DISCARD, TAKE_SLOT)):
        choices[drawing, action] = np.where(masks[drawing, action], action, NO_MOVE)
        own[drawing, action] = logits[drawing, top, slot]
        considered[drawing, action] = options[drawing, top, slot] != NO_MOVE
    cards[drawing, :DISCARD] = cards[drawing, top][:, None]
    stopping = np.where(considered, own, -np.inf).max(axis=1)
    eagerness = np.full(count, np.inf, np.float32)
    np.subtract(offered.max(axis=1), stopping, out=eagerness, where=considered.any(axis=1))

    if count and plays_knocking(seen[0]):
        knock = _knock(options, logits, cards, masks)
        choices, own, considered, cards = (
            np.concatenate([columns, one[:, None]], axis=1)
            for columns, one in zip((choices, own, considered, cards), knock, strict=True)
        )
    candidates = np.where(considered.any(axis=1, keepdims=True), considered, choices != NO_MOVE)
    best = np.where(candidates, own, -np.inf).argmax(axis=1)
    gaps = (own[rows, best, None] - own).clip(min=0) + np.where(
        candidates, np.float32(0), np.float32(_NO_OPTION_GAP)
    )
    return Opinion(
        favourite=favourite.astype(np.int64),
        options=options.reshape(offered.shape),
        choices=choices,
        best=best,
        gaps=gaps.clip(max=_LARGEST_GAP),
        considered=considered,
        cards=cards,
        summary=summary,
        context=context,
        log_odds=context[:, feature_set.prior] + value,
        eagerness=eagerness.clip(max=_LARGEST_GAP).astype(np.float32),
    )


def _knock(options: Array, logits: Array, cards: Array, masks: Array) -> tuple[Array, ...]:
    """The knock's column of `choices`, of the logits, of `considered` and of `cards`."""
    count, rows = len(options), np.arange(len(options))
    laying = np.where(is_lay_down(options), logits, -np.inf).reshape(count, -1)
    slots, considered = laying.argmax(axis=1), is_lay_down(options).any(axis=(1, 2))
    legal = masks[:, LAYOFF_SET:] != 0
    actions = np.where(legal.any(axis=1), LAYOFF_SET + legal.argmax(axis=1), NO_MOVE)
    actions = np.where(considered, options.reshape(count, -1)[rows, slots], actions)
    logit = logits.reshape(count, -1)[rows, slots]
    return actions, logit, considered, cards[rows, slots // options.shape[2]]


def _normalised(embeddings: Array) -> Array:
    scaled: Array = embeddings / np.sqrt(np.square(embeddings).mean(axis=1, keepdims=True) + 1e-6)
    return scaled


def _scaled(gaps: Array) -> tuple[Array, Array]:
    return gaps / 10, np.log1p(gaps)
