"""Audits with the same seed draw the same votes, so tests need count each sample only once."""

from unittest.mock import patch

from mvbounds.audits.tight_cases import VoteWorld


def shared_samples():
    """A context in which a world remembers the votes that it drew from a state of the generator."""
    draw, drawn = VoteWorld.draw, {}

    def once(world, rng):
        key = world, rng.bit_generator.state["state"]["state"]
        if key not in drawn:
            drawn[key] = draw(world, rng)
        return drawn[key]

    return patch.object(VoteWorld, "draw", once)
