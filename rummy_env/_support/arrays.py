"""Array types, for annotations."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Row: TypeAlias = NDArray[np.int8]
"""One observation, or one action mask."""
