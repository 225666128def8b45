"""What the agent and the API client both need to know about the dashboard's address."""

from urllib.parse import urlsplit


def is_loopback(url: str) -> bool:
    """No proxy can reach such an address."""
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
