"""What networks are given. Versions live side by side, a folder each; a network names its own."""

from rummy_agents.features import v1
from rummy_agents.features.feature_set import Features, FeatureSet

FEATURE_SETS = {each.version: each for each in (v1.FEATURES,)}
DEFAULT_FEATURES = v1.FEATURES
"""What a new network is given."""

__all__ = ["DEFAULT_FEATURES", "FEATURE_SETS", "FeatureSet", "Features"]
