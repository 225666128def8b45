from typing import Any


def record_changes(get_response: Any) -> Any:
    return get_response
