"""Classic Rummy for 2 to 4 players, as a PettingZoo AEC environment.

| | |
|---|---|
| Make | `rummy_env.env()`, or `pettingzoo.make("aec", "rummy-v0")` after `import rummy_env` |
| Agents | `player_0` to `player_3` |
| Actions | `Discrete(563)`, masked |
| Observation | `{"observation": int8[1078], "action_mask": int8[563]}` |
| State | `int8[1338]` |

### Rules

Two players get 10 cards each from one deck, and three or four get 7. A turn is a draw, from the
stock or the top of the discard pile; then any melds and lay-offs; then a discard. A meld is three
or four cards of a rank, or three or more in a row of a suit. A lay-off adds one card to any meld on
the table. The first to empty their hand goes out, and scores the cards left in the others.

Under `rules="basic"` the game is one round, which going out wins. Under `rules="match"` rounds are
played until someone has 100 points. House rules, such as those of `rules="printed"`, make it
`rummy-v1`, whose observation goes on to `int8[1184]` and whose state is `int8[1444]`.

### Actions

A step is one move, so an agent acts at least twice running. A card is `13 * suit + rank`, with
suits C D H S and the ace first. `action_name` writes an action out.

| Numbers | Move |
|---|---|
| 0, 1 | Draw from the stock, or from the discard pile |
| 2 to 53 | Discard a card |
| 54 to 209 | Lay a card off: on a set, then above a run, then below one |
| 210 to 274 | Meld a set |
| 275 to 562 | Meld a run |

### Observation

All that the seat can know, and no hidden card: its hand, the discard pile, the melds, what each
seat took, discarded and passed over, hand sizes, scores and the rules. `LAYOUT` names the parts.
In `action_mask`, 1 marks a legal action.

### Rewards

They sum to zero. With `reward="win"` the winner gets 1 at the end, and the others share -1. With
`reward="points"` each seat gets its own points as they are scored, less the mean of the others'.
`reward` may also be a function of the `Step`, whose rewards need not sum to zero.
"""

import sys
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from rummy_env import observation as observations
from rummy_env._support.arrays import Array
from rummy_env._support.checks import MAX_SEED, brief, checked_seed, one_of, unknown, whole_number
from rummy_env._support.pickling import Picklable
from rummy_env._support.seeding import Seedable
from rummy_env.batch import BatchEnv, live_states
from rummy_env.boundary.versions import ENV_ID, ENV_IDS, checked_version
from rummy_env.engine.rewards import ON_ILLEGAL, forfeit_reward, move_reward, share_of_others
from rummy_env.engine.rule_fields import MAX_LIMIT
from rummy_env.engine.state import NOBODY
from rummy_env.errors import IllegalMoveError, MalformedMoveError, RummyError
from rummy_env.game import Game
from rummy_env.notation.moves import action_number
from rummy_env.observation import Observation
from rummy_env.own_reward import FORFEITED, RewardLike, checked_reward
from rummy_env.rendering.captions import agent_names
from rummy_env.rendering.picture import render_picture
from rummy_env.rendering.text import render_text
from rummy_env.rules import Rules, RulesLike, checked_players
from rummy_env.view import View

_NOT_RESET = "call reset() before using the environment"
_RENDER_MODES = ("ansi", "human", "rgb_array")
_RESET_OPTIONS = ("deck", "first_player")


class RummyEnv(Picklable, Seedable, AECEnv[str, Observation, int | None]):
    """Classic Rummy or Gin, one move to a step. An episode is one game.

    It checks the order of calls itself, since PettingZoo's wrapper for that halves the speed.

    Args:
        rules: A preset's name, a TOML file, a mapping of rules, or a `Rules`.
        num_players: Seats, from 2 to 4. The agents are `player_0` and on.
        reward: `win` pays for winning the game, and `points` pays points as they are scored.
            A function is given each move as a `Step` of one row, and returns the rewards [1, seat].
        render_mode: `ansi` for text, `human` to print that after each move, or `rgb_array`.
        on_illegal: `raise` refuses an illegal move, and `forfeit` ends the game against its maker.
        max_cycles: The most turns that each seat has in a round, in place of the rule `max_turns`.
        version: The observation's layout, 0 or 1. The default is the first that holds the rules.
    """

    _PICKLE_FORMAT = 2
    version = 0  # the default for old pickles, which have no version
    # With a reward function, each move is played again in this batch of one game, which pays it.
    _paying_batch: BatchEnv | None = None

    metadata = {  # noqa: RUF012 - PettingZoo declares it on the instance
        "name": ENV_ID,
        "render_modes": list(_RENDER_MODES),
        "render_fps": 2,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        rules: RulesLike = "basic",
        num_players: int = 2,
        reward: RewardLike = "win",
        render_mode: str | None = None,
        *,
        on_illegal: str = "raise",
        max_cycles: int | None = None,
        version: int | None = None,
    ) -> None:
        super().__init__()
        self.rules = Rules.load(rules)
        self.version = checked_version(version, self.rules)
        self.metadata = self.metadata | {"name": ENV_IDS[self.version]}
        self.num_players = checked_players(num_players, self.rules)
        if max_cycles is not None:
            cycles = whole_number("max_cycles", max_cycles, 1, MAX_LIMIT // self.num_players)
            self.rules = self.rules.replace(max_turns=cycles * self.num_players)
        self.reward = checked_reward(reward)
        self.on_illegal = one_of("on_illegal", on_illegal, ON_ILLEGAL)
        if render_mode is not None:
            render_mode = one_of("render_mode", render_mode, _RENDER_MODES)
        self.render_mode = render_mode

        agents = self.possible_agents = agent_names(self.num_players)
        self.observation_spaces = {
            agent: observations.observation_space(self.version) for agent in agents
        }
        self.action_spaces = {agent: observations.action_space() for agent in agents}
        self.state_space = observations.state_space(self.version)
        self._seats = {agent: seat for seat, agent in enumerate(agents)}
        self._game: Game | None = None
        if callable(reward):
            self._paying_batch = BatchEnv(
                1,
                self.rules,
                self.num_players,
                reward=reward,
                on_illegal="forfeit",
                version=version,
            )
            self._paying_batch.reset(0)

    @property
    def game(self) -> Game:
        """The game in progress, hidden cards and all."""
        if self._game is None:
            raise RuntimeError(_NOT_RESET)
        return self._game

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a new game.

        Args:
            seed: Decides this deal, and those of later resets that give no seed.
            options: May hold the first round's `deck` and `first_player`, as `Game` takes them.
        """
        if options is None:
            options = {}
        elif not isinstance(options, Mapping):
            raise RummyError(f"options must be a dict, not {brief(options)}")
        for name in options.keys() - set(_RESET_OPTIONS):
            warnings.warn(str(unknown("reset option", name, _RESET_OPTIONS)), stacklevel=2)
        chosen = {name: options.get(name) for name in _RESET_OPTIONS}
        game_seed = checked_seed(self._generator().integers(MAX_SEED) if seed is None else seed)
        game = Game(self.rules, self.num_players, game_seed, version=self.version, **chosen)
        self._game = game
        if seed is not None:
            self._random = np.random.default_rng(game_seed)

        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[game.to_move or 0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {"score": 0} for agent in self.agents}
        self._paid = False
        self._stepped = True
        if self.render_mode == "human":
            self.render()

    def step(self, action: int | None) -> None:
        """Play `agent_selection`'s action, by number. Once the game is over, each steps None."""
        game = self._game or self.game  # the slower property runs only to raise its error
        self._stepped = True
        mover = game.to_move
        if mover is None:
            self._retire(action)
            return
        forfeited, paying_batch = False, self._paying_batch
        if paying_batch:
            live_states(paying_batch)[:] = game._records
        try:
            may_score = game._play(action_number(action))
        except (IllegalMoveError, MalformedMoveError):
            if self.on_illegal == "raise":
                raise
            game.forfeit()
            forfeited = True

        self._cumulative_rewards[self.agent_selection] = 0.0
        if self._paid:
            self.rewards, self._paid = dict.fromkeys(self.agents, 0.0), False
        if forfeited:
            self._pay(mover, forfeit_reward(self.reward == "points", self.rules, self.num_players))
        elif may_score:
            self._score(mover)

        if game.to_move is None:
            ended = self.truncations if game.truncated else self.terminations
            ended.update(dict.fromkeys(self.agents, True))
            self.agent_selection = self.agents[(mover + 1) % self.num_players]
        else:
            self.agent_selection = self.agents[game.to_move]
        if paying_batch:  # last, so that a function that fails leaves the game playable
            rewards = paying_batch.step([FORFEITED if forfeited else game.actions[-1]])[1]
            self._hand_out(dict(zip(self.agents, rewards[0].tolist(), strict=True)))
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        """The agent's `observation`, int8 [1078] or [1184], and `action_mask`, int8 [563]."""
        return self.game.observe(self._seat(agent))

    def last(
        self, observe: bool = True
    ) -> tuple[Observation | None, float, bool, bool, dict[str, Any]]:
        """What the agent to step needs. Its observation is None unless `observe` is true.

        Returns:
            Its observation, its reward since its last step, terminated, truncated, and its info.
        """
        game, agent = self._game or self.game, self.agent_selection
        return (
            game.observe(self._seats[agent]) if observe else None,
            self._cumulative_rewards[agent],
            self.terminations[agent],
            self.truncations[agent],
            self.infos[agent],
        )

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:  # type: ignore[override]
        """Yield the agent to step until all have left."""
        if self._game is None:
            raise RuntimeError(_NOT_RESET)
        for _ in range(min(max_iter, sys.maxsize)):  # a range beyond a machine word is slower
            if not self.agents:
                return
            self._stepped = False
            yield self.agent_selection
            if not self._stepped:
                raise RuntimeError("call step() or reset() in each pass over agent_iter()")

    def view(self, agent: str) -> View:
        """All that the agent knows, in card notation."""
        return self.game.view(self._seat(agent))

    def state(self) -> Array:
        """int8 [1338] or [1444]: the whole game, hidden cards and all, for a central critic."""
        return self.game.state()

    def render(self) -> Array | str | None:
        """Show the whole table, every hand included: this is for people watching, not for bots."""
        if self.render_mode is None:
            warnings.warn("render() needs the environment made with a render_mode", stacklevel=2)
            return None
        view, hands = self.game.view(0), self.game.hands
        if self.render_mode == "rgb_array":
            return render_picture(view, hands=hands)
        text = render_text(view, hands=hands)
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def _unpickled(self, version: int) -> None:
        if version == 1:
            self._random = vars(self).pop("_seeds")

    def _seat(self, agent: str) -> int:
        if agent not in self._seats:
            raise unknown("agent", agent, self._seats)
        return self._seats[agent]

    def _retire(self, action: int | None) -> None:
        if not self.agents:
            raise RuntimeError("the game is over and every agent has left: call reset()")
        if action is not None:
            raise IllegalMoveError("the game is over: step each agent with None, or call reset()")
        self._was_dead_step(action)

    def _score(self, mover: int) -> None:
        """Pay for whatever the scores have gained on those in `infos`, or for a win."""
        game, scored = self.game, 0
        for seat, (agent, score) in enumerate(zip(self.agents, game.scores, strict=True)):
            if gained := score - self.infos[agent]["score"]:
                scored += gained if seat == mover else -gained
                self.infos[agent] = {"score": score}
        for_points, winner = self.reward == "points", game.winner
        self._pay(*move_reward(for_points, mover, scored, NOBODY if winner is None else winner))

    def _pay(self, seat: int, gain: float) -> None:
        """Pay a built-in reward, unless there is a function in its place."""
        if gain and not self._paying_batch:
            rewards = dict.fromkeys(self.agents, share_of_others(gain, self.num_players))
            rewards[self.agents[seat]] = gain
            self._hand_out(rewards)

    def _hand_out(self, rewards: dict[str, float]) -> None:
        self.rewards, self._paid = rewards, True
        self._accumulate_rewards()
