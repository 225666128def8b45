"""What both WebSockets need."""

_REASON_BYTES = 120


def close_reason(text: str) -> str:
    """A close frame has little room."""
    return text.encode(errors="replace")[:_REASON_BYTES].decode(errors="ignore")
