"""Games in the terminal: a person in the first seat, against bots."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from rich.console import Console
from rich.text import Text

from rummy_app.review_report import review_report
from rummy_app.table import coaching
from rummy_app.table.knocking import is_mid_knock, whole_knock
from rummy_app.table.lineup import STAND_IN, BotPlayer, Lineup, told_apart
from rummy_app.table.table import Table
from rummy_app.table.terminal import archive, display
from rummy_app.table.terminal.short_moves import typed_move
from rummy_app.table.thinking import BotError
from rummy_env import Game, Record, RummyError, View, card_id
from rummy_env.notation.cards import RANK_LETTERS
from rummy_env.rendering import rulebook

SEAT = 0


class Session:
    """`records` is the folder in which its games are kept."""

    def __init__(self, game: Game, lineup: Lineup, console: Console, records: Path) -> None:
        self._lineup = lineup
        self._console = console
        self._records = records
        self._opponents = lineup.opponents(game.num_players - 1)
        self._names = told_apart(["You", *(entry.title for entry in self._opponents)])
        self._by_rank = False
        self._coached = False
        self._commands: dict[str, Callable[[], None]] = {
            "auto": lambda: self._table.auto_meld(SEAT),
            "undo": self._undo,
            "hint": self._hint,
            "coach": self._toggle_coach,
            "sort": self._sort,
            "pile": self._pile,
            "help": lambda: console.print(display.help_page(game.rules)),
        }
        self._sit_down(game)

    def play(self) -> None:
        """Play until the person wants no rematch, or quits, or the input runs out."""
        rules = self._table.game.rules
        self._say(f"{rulebook.summary(rules)}. Type help for the rules and moves.")
        self._play_game()
        with contextlib.suppress(EOFError, KeyboardInterrupt):
            while self._table.is_over and self._wants_rematch():
                self._sit_down(Game(rules, len(self._names)))
                self._play_game()

    def _sit_down(self, game: Game) -> None:
        self._table = Table(game)
        self._bots = {s: BotPlayer(entry) for s, entry in enumerate(self._opponents, SEAT + 1)}
        self._has_moved = False

    def _play_game(self) -> None:
        with contextlib.suppress(EOFError, KeyboardInterrupt):
            self._play_round()
            while self._table.between_rounds:
                self._offer_review("Press Enter for the next round, or type review > ")
                self._table.next_round()
                self._play_round()
        if self._has_moved or self._table.is_over:
            self._keep()
        self._say(self._farewell(), "bold")

    def _wants_rematch(self) -> bool:
        while answer := self._offer_review("Type review or rematch, or press Enter to leave > "):
            if answer in ("rematch", "again"):
                return True
        return False

    def _offer_review(self, prompt: str) -> str:
        """The first answer that does not ask for one."""
        while (answer := self._ask(prompt).lower()) == "review":
            game = self._table.game
            try:
                coach = self._lineup.reviewer_for(game.rules, game.num_players)
                review = coach.review(Record(game, self._names), SEAT)
                self._console.print(review_report(review, game))
            except RummyError as error:
                self._say(str(error), "yellow")
        return answer

    def _keep(self) -> None:
        try:
            path = archive.keep(self._table.game, self._names, self._records)
            self._console.print(Text(f"The game is saved as {path}"), soft_wrap=True)
        except RummyError as error:
            self._say(f"The game was not saved: {error}", "yellow")

    def _play_round(self) -> None:
        while (seat := self._table.mover) is not None:
            before = self._table.view(SEAT)
            if seat == SEAT:
                self._person_moves()
            else:
                self._bot_moves(seat)
                while is_mid_knock(self._table.game):
                    self._bot_moves(seat)
            self._tell_moves(before, self._table.view(SEAT))
        game = self._table.game
        self._console.print(display.round_result(self._table.view(SEAT), self._names))
        if game.rules.target_score:
            self._console.print(display.score_sheet(game.rounds, self._names))

    def _tell_moves(self, before: View, after: View) -> None:
        drawn, knock = set(after.hand) - set(before.hand), whole_knock(after)
        for event in after.history[len(before.history) : knock.after if knock else None]:
            self._console.print(display.event_line(event, self._names, drawn))
        if knock:
            self._console.print(display.knock_line(knock, self._names))

    def _person_moves(self) -> None:
        """Ask until something changes the game."""
        before, position = self._table.view(SEAT), self._table.game.copy()
        self._show_position()
        while self._table.view(SEAT) == before:
            try:
                self._obey(self._ask(display.prompt(before)))
            except RummyError as error:
                self._say(str(error), "yellow")
        self._has_moved = True
        played = self._table.game.actions[len(position.actions) :]
        if self._coached and (said := coaching.remark(self._lineup, position, played, self._names)):
            self._say(display.remark_line(said), "yellow")

    def _obey(self, line: str) -> None:
        if line.lower() in self._commands:
            self._commands[line.lower()]()
        elif line:
            self._table.play(SEAT, typed_move(line, self._table.view(SEAT)))

    def _bot_moves(self, seat: int) -> None:
        try:
            for action in self._bots[seat].think(self._table.game).result():
                self._table.play(seat, action)
        except BotError as error:
            name = self._names[seat]
            self._say(f"{name} failed ({error}), so the {STAND_IN} bot takes its seat.", "yellow")
            self._bots[seat] = self._lineup.stand_in

    def _undo(self) -> None:
        self._table.undo(SEAT)
        self._say("Taken back.")

    def _hint(self) -> None:
        hint = coaching.hint(self._lineup, self._table.game, self._names)
        for words, style in (hint.aim, ""), (f"Hint: {hint.move}", "green"), (hint.reason, ""):
            if words:
                self._say(words, style)

    def _toggle_coach(self) -> None:
        self._lineup.reviewer_for(self._table.game.rules, len(self._names))
        self._coached = not self._coached
        self._say("The coach will remark on bad moves." if self._coached else "The coach is off.")

    def _sort(self) -> None:
        self._by_rank = not self._by_rank
        self._show_position()

    def _pile(self) -> None:
        self._console.print(display.pile_and_pickups(self._table.view(SEAT), self._names))

    def _show_position(self) -> None:
        view = self._table.view(SEAT)
        hand = sorted(view.hand, key=card_id)
        if self._by_rank:
            hand.sort(key=lambda card: RANK_LETTERS.index(card[0]))
        self._console.print(display.position(view, self._names, hand))

    def _farewell(self) -> str:
        game = self._table.game
        if not game.is_over:
            return "\nYou left the table."
        if game.winner is None and game.rules.target_score:
            return f"Nobody wins: the match stops after round {game.rules.max_rounds:,}."
        if game.winner is None:
            return "Nobody wins."
        return "You win!" if game.winner == SEAT else f"{self._names[game.winner]} wins."

    def _ask(self, prompt: str) -> str:
        line = input(prompt).strip().removeprefix("\ufeff")
        if line.lower() in ("quit", "exit"):
            raise EOFError
        return line

    def _say(self, words: str, style: str = "") -> None:
        self._console.print(Text(words, style))
