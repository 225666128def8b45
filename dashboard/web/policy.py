from typing import Any


def content_policy(get_response: Any) -> Any:
    return get_response
