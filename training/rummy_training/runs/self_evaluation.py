"""A run's own measure of its strength: the same deals every time, and none that it trains on."""

import math

import numpy as np

from rummy_agents import BotFile, BotLike, LearnedBot, evaluate
from rummy_agents.bots.labels import numbered_labels
from rummy_agents.bots.learned.network_bot import NetworkBot
from rummy_agents.bots.own.bot import OwnBot, trained_network
from rummy_training.ppo.actor_critic import SavedBot
from rummy_training.ppo.learner import Learner
from rummy_training.runs.history import EVAL_GAMES, EVAL_MARGIN, EVAL_WIN_RATE, History

# `evaluate` never deals what training does. This seed also keeps a run's deals apart from those of
# `rummy eval`, so that a bot which was picked by its curve is then measured on fresh ones.
_SEED = 0x5E1F_E7A1


def playable(file: SavedBot, name: str, seed: int | None) -> NetworkBot:
    """A run's bot. Importing its network is safe here, since the user named it to train it."""
    if isinstance(file, BotFile):
        return LearnedBot(file, name, seed)
    return OwnBot(trained_network(file.network, file), file, name, seed)


class SelfEvaluation:
    def __init__(self, learner: Learner, history: History) -> None:
        """A resumed run keeps the labels in its log, wherever its rivals now are."""
        self._learner, self._rivals = learner, learner.recipe.rivals
        self._labels = history.labels(EVAL_GAMES) or numbered_labels(self._rivals)

    def is_due(self, steps_before: int) -> bool:
        learner, every = self._learner, self._learner.recipe.eval_every
        is_first_or_last = learner.updates == 1 or learner.progress == 1
        return is_first_or_last or learner.steps // every > steps_before // every

    def blank(self) -> dict[str, float]:
        """The columns for an update that no evaluation follows."""
        kinds = EVAL_WIN_RATE, EVAL_MARGIN, EVAL_GAMES
        return {f"{kind}/{label}": math.nan for label in self._labels for kind in kinds}

    def measure(self) -> dict[str, float]:
        """Against each rival, the mean over the recipe's settings, which share the deals."""
        recipe, frozen = self._learner.recipe, self._learner.league.frozen
        deals, row = math.ceil(recipe.eval_deals / len(recipe.settings)), {}
        for name, label in zip(self._rivals, self._labels, strict=True):
            rival: BotLike = LearnedBot(frozen[name], label, _SEED) if name in frozen else name
            bots = [playable(self._learner.bot(), "learner", _SEED), rival]
            scores = [evaluate(bots, *setting, deals, _SEED).bots[0] for setting in recipe.settings]
            row[f"{EVAL_WIN_RATE}/{label}"] = float(np.mean([each.win_rate for each in scores]))
            row[f"{EVAL_MARGIN}/{label}"] = float(np.mean([each.margin or 0 for each in scores]))
            row[f"{EVAL_GAMES}/{label}"] = sum(each.games for each in scores)
        return row
