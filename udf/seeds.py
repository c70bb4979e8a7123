"""Random streams that depend on who or what is drawn, never on order, threads or workers."""

import hashlib

import numpy as np


def seed_for(seed: int, *keys: object) -> int:
    """A 63-bit seed from the build's seed and keys such as a subscriber's number or a day."""
    text = "\0".join(map(str, (seed, *keys)))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "big") >> 1


def generator_for(seed: int, *keys: object) -> np.random.Generator:
    """The generator that `seed_for` starts."""
    return np.random.default_rng(seed_for(seed, *keys))
