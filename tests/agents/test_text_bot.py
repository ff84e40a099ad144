"""`TextBot`: its prompt, its retries and its log."""

import json
import re
import threading

import pytest

from rummy_agents import TextBot, evaluate, load
from rummy_agents.bots.outside.prompt import offered_moves
from rummy_agents.bots.protocol import Forfeit
from rummy_env import Game, Rules, RummyError, find_move
from rummy_env.rendering.rulebook import rulebook
from tests.env.playing import any_gin_setting, deal, gin_positions, play, throw_away_a_stock_card
from tests.table.deals import may_knock


def listed(prompt):
    return re.findall(r"(?m)^- (.*)", prompt.partition("Legal moves:")[2])


def last_listed(prompt):
    return f"Hmm.\n\n**Move:** {listed(prompt)[-1]}"


def test_the_prompt_stands_alone():
    rules = Rules(ace_high=True, out_bonus=77)
    game = deal("4H 5H 6H 9C KD", "2S 3S JC", "QD", up="7H", stock="8D", rules=rules)
    play(game, "draw discard; meld 4H 5H 6H; discard KD; draw stock; discard JC")
    prompt = TextBot(last_listed).prompt(game.view(2))
    book = rulebook(rules)
    assert all(sentence in prompt for sentence in book["Rules"] + book["Scoring"])
    assert "Opponent 1: draw discard (7H); meld 4H 5H 6H; discard KD\nOpponent 2: draw" in prompt
    assert " ".join(game.hands[2]) in prompt
    assert "KD (JC)" in prompt
    assert listed(prompt) == game.legal_moves()


@pytest.mark.parametrize("seed", range(8))
def test_a_prompt_offers_playable_moves_hides_the_other_hands_and_is_no_answer_itself(seed):
    for step, game in enumerate(gin_positions(*any_gin_setting(seed), seed)):
        if game.is_over or step % 7:
            continue
        view = game.view(game.to_move)
        prompt = TextBot(last_listed).prompt(view)
        assert listed(prompt) == offered_moves(view)
        for move in listed(prompt):
            game.copy().step(find_move(move, listed(prompt)))
        twin = Game.from_view(view, seed)
        assert TextBot(last_listed).prompt(twin.view(view.seat)) == prompt
        if len(listed(prompt)) > 1:
            with pytest.raises(RummyError):
                find_move(prompt, listed(prompt))


def test_gin_is_offered_in_its_own_words():
    game, bot = may_knock(), TextBot(last_listed)
    assert listed(bot.prompt(game.view(0))) == ["pass", "draw discard"]
    game.step("draw discard")
    moves = listed(bot.prompt(game.view(0)))
    assert {move.split()[0] for move in moves} == {"discard", "knock"}
    assert "knock 5H" in moves


def test_a_very_long_round_is_cut_short_and_says_so():
    game = Game(Rules(max_turns=1000), seed=1)
    for _ in range(130):
        throw_away_a_stock_card(game)
    prompt = TextBot(last_listed).prompt(game.view(game.to_move))
    assert re.search(r"The first 3\d turns are left out", prompt)
    assert "The discards are shuffled to make a new stock" in prompt


def test_a_bad_reply_is_answered_with_its_cause_and_all_is_logged(tmp_path):
    replies, prompts = iter([None, "discard KS \ud800", "I'll draw from the stock."]), []
    log = tmp_path / "logs" / "replies.jsonl"
    bot = TextBot(lambda prompt: prompts.append(prompt) or next(replies), log=log)
    assert bot.choose(Game(first_player=0).view(0)) == "draw stock"
    assert prompts[1].startswith(prompts[0])
    assert "refused, because a reply must be text" in prompts[1]
    entries = [json.loads(line) for line in log.read_text().splitlines()]
    assert [entry["prompt"] for entry in entries] == prompts
    assert [(entry["attempt"], entry["move"]) for entry in entries] == [
        (1, None),
        (2, None),
        (3, "draw stock"),
    ]
    assert (entries[1]["reply"], entries[1]["format"]) == ("discard KS \ud800", 1)
    assert entries[1]["refused"] in prompts[2]


@pytest.mark.parametrize("retries", [0, 2])
def test_it_forfeits_with_the_cause_once_its_retries_are_spent(retries):
    prompts = []
    bot = TextBot(lambda prompt: prompts.append(prompt) or "discard KS", retries)
    with pytest.raises(Forfeit, match=f"in {retries + 1} attempt.*'discard KS' is not among"):
        bot.choose(Game(first_player=0).view(0))
    assert len(prompts) == retries + 1
    assert evaluate(["guide", bot], deals=1).bots[0].win_rate == 1


@pytest.mark.parametrize("rules", [Rules(max_turns=10), Rules.load("gin").replace(max_rounds=1)])
def test_seats_share_a_client_that_cannot_be_copied(rules, caplog):
    class Client:
        def __init__(self):
            self.lock, self.calls = threading.Lock(), 0

        def ask(self, prompt):
            self.calls += 1
            return last_listed(prompt)

    client = Client()
    score = evaluate([TextBot(client.ask, name="mine"), "guide"], rules, deals=1).bots[0]
    assert (score.name, score.games, caplog.messages) == ("mine", 2, [])
    assert client.calls > 10


def test_bad_arguments_are_refused_at_once(tmp_path):
    for make, cause in [
        (lambda: TextBot("gpt"), "ask must be a function"),
        (lambda: TextBot(last_listed, -1), "retries must be from 0"),
        (lambda: TextBot(last_listed, log=tmp_path), "that is a folder"),
        (lambda: TextBot(last_listed).choose({}), "expected a View"),
        (lambda: TextBot(last_listed).choose(Game(first_player=0).view(1)), "no move to make"),
    ]:
        with pytest.raises(RummyError, match=cause):
            make()


def test_a_ready_one_is_named_as_a_factory_is(tmp_path, monkeypatch):
    source = "from rummy_agents import TextBot\nbot = TextBot(lambda prompt: 'Move: draw stock')\n"
    (tmp_path / "ready_bot.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    first, second = load("ready_bot:bot"), load("ready_bot:bot")
    assert first is not second
    assert first.choose(Game(first_player=0).view(0)) == "draw stock"
