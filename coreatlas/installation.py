"""The agent's image has this command too, but neither the dashboard nor its libraries."""

from importlib.util import find_spec


def has_dashboard() -> bool:
    return bool(find_spec("dashboard") and find_spec("django"))
