"""What networks are given. Versions live side by side, a folder each; a network names its own."""

from collections.abc import Collection

from rummy_agents.features import v1, v2, v3
from rummy_agents.features.feature_set import Features, FeatureSet
from rummy_env import Rules

FEATURE_SETS = {each.version: each for each in (v1.FEATURES, v2.FEATURES, v3.FEATURES)}
DEFAULT_FEATURES = v1.FEATURES
"""What a new network is given."""


def features_for(rule_sets: Collection[Rules], usual: FeatureSet) -> FeatureSet:
    """What to train on: `usual`, unless that is blind to rules which are to be played."""
    if not usual.sees_deadwood and any(rules.knocking for rules in rule_sets):
        return v3.FEATURES
    needs_more = not usual.sees_house_rules and any(rules.house_rules for rules in rule_sets)
    return v2.FEATURES if needs_more else usual


__all__ = ["DEFAULT_FEATURES", "FEATURE_SETS", "FeatureSet", "Features", "features_for"]
