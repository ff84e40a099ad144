"""Noticing damage to a stored file of arrays."""

import hashlib
from collections.abc import Mapping

from rummy_env._support.arrays import Array


def checksum(description: str, arrays: Mapping[str, Array]) -> str:
    digest = hashlib.sha256(description.encode())
    for name in sorted(arrays):
        digest.update(name.encode() + arrays[name].tobytes())
    return digest.hexdigest()
