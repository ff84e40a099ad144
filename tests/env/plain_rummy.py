"""The rules again, slowly and plainly, on lists of card names. It shares no code with the engine.

It has no shuffle of its own: `deal` and `restock` are told the order of the cards.
"""

import functools
import itertools

RANKS, SUITS = "A23456789TJQK", "CDHS"
DECK = [rank + suit for suit in SUITS for rank in RANKS]


def value(card, ace_points):
    return ace_points if card[0] == "A" else min(RANKS.index(card[0]) + 1, 10)


def is_set(cards):
    return len(cards) >= 3 and len({rank for rank, _ in cards}) == 1


def is_run(cards, ace_high):
    """Whether the cards, in this order, are a run from low to high."""
    ranks = "".join(rank for rank, _ in cards)
    in_a_row = ranks in RANKS or (ace_high and ranks in RANKS[1:] + "A")
    return len(cards) >= 3 and in_a_row and len({suit for _, suit in cards}) == 1


def count(cards, rules):
    return sum(value(card, rules.ace_points) for card in cards)


def frozen(melds):
    return frozenset(map(tuple, melds))


def places_for(card, melds, ace_high):
    """(place, the meld, the meld with the card added) wherever the card fits."""
    for meld in melds:
        if is_set([*meld, card]):
            yield "set", meld, sorted([*meld, card], key=DECK.index)
        if is_run([*meld, card], ace_high):
            yield "high", meld, [*meld, card]
        if is_run([card, *meld], ace_high):
            yield "low", meld, [card, *meld]


def lay_downs(hand, melds, ace_high):
    """(move, the hand after it, the melds after it) for each meld and lay-off of a sorted hand."""

    def without(cards):
        return tuple(card for card in hand if card not in cards)

    for card in hand:
        for place, meld, longer in places_for(card, melds, ace_high):
            yield f"layoff {card} {place}", without([card]), melds - {meld} | {tuple(longer)}
    for group in ([card for card in hand if letter in card] for letter in RANKS + SUITS):
        for size in range(3, len(group) + 1):
            for cards in itertools.combinations(group, size):
                for meld in (cards, (*cards[1:], cards[0])):  # the second has its ace last
                    if is_set(meld) or is_run(meld, ace_high):
                        yield f"meld {' '.join(meld)}", without(meld), melds | {meld}
                        break


@functools.lru_cache(maxsize=1 << 16)
def leftovers(hand, melds, ace_high):
    """Every hand that can be left by any melds and lay-offs, or by none."""
    later = (
        leftovers(left, table, ace_high) for _, left, table in lay_downs(hand, melds, ace_high)
    )
    return frozenset([hand]).union(*later)


def deadwood(hand, rules, melds=()):
    hands = leftovers(tuple(sorted(hand, key=DECK.index)), frozen(melds), rules.ace_high)
    return min(count(left, rules) for left in hands)


class PlainRummy:
    def __init__(self, rules, players, first_player):
        self.rules, self.players = rules, players
        self.scores = [0] * players
        self.starter = first_player - 1
        self.round = 0
        self.over = self.truncated = False
        self.winner = None

    def deal(self, hands, up, stock):
        dealt = self.rules.hand_size or (10 if self.players == 2 else 7)
        assert [len(hand) for hand in hands] == [dealt] * self.players
        self.hands, self.pile, self.stock = [list(hand) for hand in hands], [up], list(stock)
        self.melds, self.reshuffled = [], []
        self.shown = [set() for _ in hands]
        self.discarded_in, self.passed_in = [{} for _ in hands], [{} for _ in hands]
        self.has_melded, self.laid_in = [False for _ in hands], [set() for _ in hands]
        self.stock_is_known = False
        self.round += 1
        self.turn, self.declined = 1, 0
        self.mover = self.starter = (self.starter + 1) % self.players
        self.drawn, self.taken, self.ending = False, None, None

    def restock(self, order):
        assert order == self.stock if self.stock_is_known else sorted(order) == sorted(self.stock)
        self.stock = list(order)

    def places_for(self, card):
        return places_for(card, self.melds, self.rules.ace_high)

    def legal_moves(self):
        if self.over:
            return []
        if not self.drawn:
            all_declined = self.turn == 1 and self.declined == self.players
            return ["draw stock"] if all_declined else ["draw stock", "draw discard"]
        hand, melds = tuple(sorted(self.hands[self.mover], key=DECK.index)), frozen(self.melds)
        moves = [f"discard {card}" for card in self._discards(hand, melds)]
        locked = self.rules.meld_first and not self.has_melded[self.mover]
        for move, left, table in lay_downs(hand, melds, self.rules.ace_high):
            if (self.rules.must_discard and not left) or (locked and move.startswith("layoff")):
                continue
            if self.rules.going_out == "empty" or self._can_finish_knock(left, table):
                moves.append(move)
        return moves

    def _discards(self, hand, melds):
        cards = [c for c in hand if self.rules.rediscard or c != self.taken or len(hand) == 1]
        if self.rules.going_out == "knock" and melds:
            total = count(hand, self.rules)
            return [c for c in cards if total - count([c], self.rules) <= self.rules.knock_limit]
        return cards

    def _can_finish_knock(self, hand, melds):
        return any(
            self._discards(left, melds) if left else not self.rules.must_discard
            for left in leftovers(hand, melds, self.rules.ace_high)
        )

    def play(self, move):
        verb, *words = move.split()
        if verb == "draw":
            self._draw(words[0])
            return
        for card in words if verb == "meld" else words[:1]:
            self.hands[self.mover].remove(card)
            self.shown[self.mover].discard(card)
        if verb != "discard":
            self.laid_in[self.mover].add(self.turn)
        if verb == "meld":
            self.has_melded[self.mover] = True
            self.melds.append(words)
            self.scores[self.mover] += self.rules.meld_points * len(words)
        elif verb == "layoff":
            ((meld, longer),) = [at[1:] for at in self.places_for(words[0]) if at[0] == words[1]]
            meld[:] = longer
            self.scores[self.mover] += self.rules.layoff_points
        else:
            self.pile.append(words[0])
            self.discarded_in[self.mover][words[0]] = self.turn

        knocked = self.rules.going_out == "knock" and self.melds
        if knocked and (verb == "discard" or not self.hands[self.mover]):
            self._score_knock()
        elif not self.hands[self.mover]:
            left = sum(value(card, self.rules.ace_points) for hand in self.hands for card in hand)
            if self.laid_in[self.mover] <= {self.turn}:
                left *= self.rules.rummy_multiplier
            self.scores[self.mover] += self.rules.out_bonus + left
            self._end_round("out", self.mover)
        elif verb == "discard":
            self._end_turn()

    def _score_knock(self):
        rules, knocker, defender = self.rules, self.mover, 1 - self.mover
        own = count(self.hands[knocker], rules)
        theirs = deadwood(self.hands[defender], rules, self.melds if own else ())
        if not own:
            scorer, points = knocker, rules.out_bonus + theirs
        elif own < theirs:
            scorer, points = knocker, theirs - own
        else:
            scorer, points = defender, rules.undercut_bonus + own - theirs
        self.scores[scorer] += points
        self._end_round("out", scorer)

    def _draw(self, source):
        offered = self.rules.first_offer and self.turn == 1 and self.declined < self.players
        if offered and source == "stock":
            self.passed_in[self.mover][self.pile[-1]] = self.turn
            self.declined += 1
            self.mover = (self.mover + 1) % self.players
            return
        if source == "discard":
            card = self.taken = self.pile.pop()
            self.shown[self.mover].add(card)
        else:
            card = self.stock.pop(0)
            if self.stock_is_known:
                self.shown[self.mover].add(card)
            self.passed_in[self.mover][self.pile[-1]] = self.turn
        self.hands[self.mover].append(card)
        self.drawn = True

    def _end_turn(self):
        unmelded = itertools.chain(*self.hands, self.stock, self.pile)
        too_few = all(len(hand) <= (2 if self.rules.must_discard else 1) for hand in self.hands)
        stuck = too_few and not any(list(self.places_for(card)) for card in unmelded)
        if stuck or (self.rules.restock == "end" and len(self.stock) <= self.rules.wall):
            self._end_round("stalemate")
        elif self.turn == self.rules.max_turns:
            self._end_round("turn_limit")
        else:
            self.turn += 1
            self.mover = (self.mover + 1) % self.players
            self.drawn, self.taken = False, None
            if not self.stock:
                self.stock, self.pile = self.pile[:-1], self.pile[-1:]
                self.reshuffled = list(self.stock)
                self.stock_is_known = self.rules.restock == "turn_over"

    def _end_round(self, ending, scorer=None):
        self.ending, self.taken = ending, None
        best = max(self.scores)
        if not self.rules.target_score:
            self.over, self.truncated = True, ending == "turn_limit"
            self.winner = scorer
        elif best >= self.rules.target_score and self.scores.count(best) == 1:
            self.over, self.winner = True, self.scores.index(best)
        elif self.round == self.rules.max_rounds:
            self.over = self.truncated = True

    def observation(self, seat):
        """Each part of the seat's observation as a flat list, as the docs describe it."""
        seats = [(seat + step) % self.players for step in range(self.players)]
        runs = [meld for meld in self.melds if not is_set(meld)]

        def plane(cards):
            cards = set(cards)
            return [int(card in cards) for card in DECK]

        def ages(turns):
            return [min(1 + self.turn - turns[card], 127) if card in turns else 0 for card in DECK]

        def by_seat(entries):
            rows = [entries(other) for other in seats]
            return [*itertools.chain(*rows), *[0] * len(rows[0]) * (4 - self.players)]

        def wide(number):
            return list(divmod(min(number, 12_799), 100))

        depths = {card: depth for depth, card in enumerate(reversed(self.pile), 1)}
        numbers = "meld_points layoff_points out_bonus target_score max_turns max_rounds"
        parts = {
            "hand": plane(self.hands[seat]),
            "taken": plane([self.taken]),
            "pile": [depths.get(card, 0) for card in DECK],
            "sets": plane(card for meld in self.melds if is_set(meld) for card in meld),
            "runs": plane(card for run in runs for card in run),
            "run_lows": plane(run[0] for run in runs),
            "run_highs": plane(run[-1] for run in runs),
            "reshuffled": plane(self.reshuffled),
            "shown": by_seat(lambda other: plane(self.shown[other])),
            "discarded": by_seat(lambda other: ages(self.discarded_in[other])),
            "passed": by_seat(lambda other: ages(self.passed_in[other])),
            "to_move": by_seat(lambda other: [other == self.mover and not self.over]),
            "phase": [0, 0] if self.over else [not self.drawn, self.drawn],
            "hand_sizes": by_seat(lambda other: [len(self.hands[other])]),
            "stock_size": [len(self.stock)],
            "num_players": [self.players],
            "ace_high": [self.rules.ace_high],
            "rediscard": [self.rules.rediscard],
            "scores": by_seat(lambda other: wide(self.scores[other])),
            "turn": wide(self.turn),
            "round": wide(self.round),
            **{name: wide(getattr(self.rules, name)) for name in numbers.split()},
        }
        if not self.rules.house_rules:
            return parts
        known = self.stock * self.stock_is_known
        house_rules = "hand_size ace_points rummy_multiplier must_discard meld_first"
        gin_rules = "knock_limit undercut_bonus wall first_offer"
        return parts | {
            "has_melded": by_seat(lambda other: [self.has_melded[other]]),
            "laid_earlier": by_seat(lambda other: [bool(self.laid_in[other] - {self.turn})]),
            "stock": [known.index(card) + 1 if card in known else 0 for card in DECK],
            **{name: [getattr(self.rules, name)] for name in house_rules.split()},
            "restock": [["shuffle", "turn_over", "end"].index(self.rules.restock)],
            "going_out": [["empty", "knock"].index(self.rules.going_out)],
            **{name: [getattr(self.rules, name)] for name in gin_rules.split()},
            "spare": [0] * 35,
        }
