"""What a test needs from the machine."""

import os
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
CAPTURES = REPOSITORY / "tests/data/captures"
RELEASES = REPOSITORY / "tests/data/releases"
DECISIONS = REPOSITORY / "tests/data/decisions"
# Other projects' test data, which is not part of this repository.
MACHINES = REPOSITORY.parent / "shared/machines"


def require(found, what):
    """Return `found`. Without it, skip on a user's machine and fail in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found
