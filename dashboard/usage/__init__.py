"""Usage over time: its chunks, their roll-ups, and the series read from them."""
