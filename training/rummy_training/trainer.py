"""`train`: a run from its start, or from where it stopped, to the end of its budget."""

import contextlib
import functools
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rummy_agents import NetworkBot
from rummy_agents.bots.learned.bot_file import RUN_BOT_NAME
from rummy_env import RulesLike, RummyError
from rummy_env._support.files import lower_keys
from rummy_env.own_reward import RewardLike
from rummy_training.devices import warn_of_idle_gpu
from rummy_training.ppo.actor_critic import SavedBot
from rummy_training.ppo.learner import Learner
from rummy_training.ranks import Ranks, joined
from rummy_training.recipe import Recipe, RecipeLike
from rummy_training.runs import folder as run_folder
from rummy_training.runs.history import History
from rummy_training.runs.outputs import Outputs
from rummy_training.runs.resuming import resumed_recipe
from rummy_training.runs.saved_state import capture, restore
from rummy_training.runs.self_evaluation import SelfEvaluation, playable
from rummy_training.threads import torch_threads

SAVE_SECONDS = 15.0


@dataclass(frozen=True)
class Report:
    """Where a run stands."""

    folder: Path
    recipe: Recipe
    steps: int
    """Decisions made by the learner, on all ranks. Forced moves do not count."""
    seconds: float
    """Time spent training, without compiling, evaluating, checkpoints or `on_update`."""
    progress: float
    """The share of the budget that is spent. Below 1 in a result, the run was interrupted."""
    measures: Mapping[str, float]
    """The latest row of the log."""
    _file: SavedBot = field(repr=False)

    @property
    def bot_path(self) -> Path:
        """The bot's file, as of the latest save."""
        return self.folder / RUN_BOT_NAME

    def bot(self, seed: int | None = None) -> NetworkBot:
        """The bot as it was at this point.

        Args:
            seed: Makes the bot's sampling of its moves repeatable.
        """
        return playable(self._file, self.folder.name, seed)

    def save_bot(self, path: str | os.PathLike[str]) -> None:
        """Write the bot as it was at this point.

        Args:
            path: The bot file to write.
        """
        self._file.save(path)


def train(
    config: RecipeLike | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    rules: RulesLike | None = None,
    players: int | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    seed: int | None = None,
    init: str | os.PathLike[str] | None = None,
    against: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    network: str | None = None,
    reward: RewardLike | None = None,
    overrides: Mapping[str, object] | None = None,
    resume: bool = False,
    device: str = "cpu",
    on_update: Callable[[Report], object] | None = None,
) -> Report:
    """Train a bot into the folder `out`, from a recipe and whichever of its keys are given here.

    Ctrl-C or SIGTERM saves the run and returns early.

    Args:
        config: A shipped recipe's name, a TOML file, a mapping of keys or a `Recipe`. If None, the
            `default` recipe, or with `resume` the run's own.
        out: The run's folder. If None, a new one in `runs/`.
        rules: A preset's name, a rule file, a mapping of rules or a `Rules`.
        players: Seats at the table, from 2 to 4.
        minutes: The budget in time. With `resume`, a budget is the run's new total.
        steps: The budget in decisions, which makes a run repeatable.
        seed: Decides the first weights and every deal.
        init: A learned bot to start from.
        against: A bot to be the only opponent.
        threads: Threads for torch. If None, up to 4.
        network: `module:factory` for a torch module to train. Give it again to resume.
        reward: What to play for: `win`, `points`, or a function of a `Step`, as itself or as
            `module:function`. Give a function again to resume.
        overrides: Any other keys of the recipe, as for `Recipe.override`.
        resume: Whether to go on with the run in `out`.
        device: Where the network learns, such as `cpu` or `cuda`.
        on_update: Called with a `Report` after each update. Its time is not charged to the budget.

    Returns:
        Where the run ended.
    """
    keys: dict[str, object] = {"rules": rules, "players": players, "reward": reward, "seed": seed}
    keys |= {"minutes": minutes, "steps": steps, "threads": threads, "init": init}
    keys |= {"network": network, "opponents": None if against is None else {against: 1}}
    changes = _together(keys, overrides or {})

    with joined(device) as ranks, contextlib.ExitStack() as stack:
        folder = ranks.on_leader(lambda: run_folder.chosen_folder(out, config, resume=resume))

        def claim() -> None:
            stack.enter_context(run_folder.claimed(folder, resume=resume))

        if resume:
            ranks.on_leader(claim)
            state = ranks.on_leader(lambda: run_folder.read_state(folder))
            recipe = ranks.on_leader(lambda: resumed_recipe(state.recipe, config, changes))
            learner, history = restore(state, recipe, ranks)
            if (recipe.minutes, recipe.steps) != (state.recipe.minutes, state.recipe.steps):
                learner.check_budget()
        else:
            # Bad input is refused before anything is written.
            recipe = Recipe.load("default" if config is None else config, changes)
            learner, history = Learner.start(recipe, ranks), History()
            ranks.on_leader(claim)
        ranks.on_leader(lambda: warn_of_idle_gpu(ranks.device))
        with torch_threads(recipe) as adjust_threads, _stop_requests() as stop:
            return _Run(learner, history, folder, ranks).proceed(stop, adjust_threads, on_update)


class _Run:
    def __init__(self, learner: Learner, history: History, folder: Path, ranks: Ranks) -> None:
        self._learner, self._history, self._folder, self._ranks = learner, history, folder, ranks
        self._outputs = Outputs(folder, history, learner.recipe.reward)

    def proceed(
        self,
        stop: threading.Event,
        adjust_threads: Callable[[], None],
        on_update: Callable[[Report], object] | None,
    ) -> Report:
        """Update until the budget is spent or `stop` is set, saving and logging on the way."""
        learner, ranks = self._learner, self._ranks
        self._save()
        ranks.on_leader(self._outputs.write_logs)
        learner.warm_up()
        evaluation = SelfEvaluation(learner, self._history)
        clock = saved_at = time.monotonic()
        while learner.progress < 1 and not any(ranks.gather(stop.is_set())):
            adjust_threads()
            steps_before, measured = learner.steps, learner.update()
            # All ranks go by the leader's clock, so that they agree on what comes next.
            now = time.monotonic()
            elapsed, unsaved = ranks.gather((now - clock, now - saved_at))[0]
            learner.seconds += elapsed
            scores = evaluation.blank()
            if evaluation.is_due(steps_before):
                scores = ranks.on_leader(evaluation.measure)
            clock = time.monotonic()
            self._history.append(
                {
                    "update": learner.updates,
                    "steps": learner.steps,
                    "seconds": learner.seconds,
                    "time": round(time.time()),
                    "steps_per_second": (learner.steps - steps_before) / max(elapsed, 1e-9),
                    **measured,
                    **scores,
                }
            )
            if self._checkpoint_is_due():
                self._save()
                clock = saved_at = time.monotonic()
            elif unsaved >= SAVE_SECONDS:
                self._save()
                saved_at = now
            if ranks.leads:
                self._outputs.write_logs()
            if on_update and ranks.leads:
                paused_at = time.monotonic()
                on_update(self._report())
                clock += time.monotonic() - paused_at
        self._save()
        ranks.on_leader(self._outputs.finish)
        return self._report()

    def _save(self) -> None:
        state = capture(self._learner, self._history)

        def write() -> None:
            run_folder.write_state(self._folder, state)
            bot = self._learner.bot()
            self._outputs.write_bot(bot)
            # After the state, so that no checkpoint is of updates that a resumed run makes again.
            # If the run is killed in between, its first save on resuming writes this one.
            checkpoint = run_folder.checkpoint_path(self._folder, self._learner.steps)
            if self._checkpoint_is_due() and not checkpoint.exists():
                bot.save(checkpoint)

        self._ranks.on_leader(write)

    def _checkpoint_is_due(self) -> bool:
        every = self._learner.recipe.checkpoint_every
        return every is not None and (
            self._history.just_passed(every) or self._learner.progress == 1
        )

    def _report(self) -> Report:
        run, latest = self._learner, self._history.latest
        return Report(
            self._folder, run.recipe, run.steps, run.seconds, run.progress, latest, run.bot()
        )


def _together(keys: Mapping[str, object], overrides: Mapping[str, object]) -> dict[str, object]:
    """The keyword arguments that were given and the overrides, as one table of changes."""
    given = {key: value for key, value in keys.items() if value is not None}
    if twice := given.keys() & lower_keys(overrides):
        raise RummyError(f"{min(twice)} is given twice")
    return given | dict(overrides)


@contextlib.contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    """Turn Ctrl-C and SIGTERM into a stop between updates. A second Ctrl-C cannot wait."""
    stop, first_asked = threading.Event(), functools.cache(time.monotonic)

    def on_signal(number: int, frame: object) -> None:
        # Under torchrun one Ctrl-C arrives twice, from the terminal and from the launcher. So a
        # signal counts as a second Ctrl-C only if it comes well after the first.
        if time.monotonic() - first_asked() > 1 and number == signal.SIGINT:
            raise KeyboardInterrupt
        stop.set()

    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                before = signal.signal(number, on_signal)
                stack.callback(signal.signal, number, before)
        yield stop
