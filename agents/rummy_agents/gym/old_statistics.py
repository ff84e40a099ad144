"""A warning for the one stock wrapper that silently misreads same-step resets."""

import traceback
import warnings

import gymnasium
from gymnasium.wrappers.vector import RecordEpisodeStatistics

_MENDED_IN = 1, 4


def warn_if_miscounted() -> None:
    """Warn if an old Gymnasium's RecordEpisodeStatistics wraps the environment that is resetting.

    An environment has no link to its wrappers, so this looks for that one among the callers.
    """
    if tuple(map(int, gymnasium.__version__.split(".")[:2])) >= _MENDED_IN:
        return
    callers = (frame.f_code for frame, _ in traceback.walk_stack(None))
    if RecordEpisodeStatistics.reset.__code__ in callers:
        warnings.warn(
            f"gymnasium {gymnasium.__version__}'s RecordEpisodeStatistics drops each episode's "
            "first step under autoreset_mode='SameStep', so its returns and lengths will be wrong: "
            "use gymnasium 1.4 or later, or pass autoreset_mode='NextStep'",
            stacklevel=3,
        )
