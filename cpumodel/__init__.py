"""What CoreAtlas knows about CPUs and their managers, as pure functions. Internal."""

__version__ = "0.1.0"
