"""The `coreatlas` command."""

from cpumodel import __version__

__all__ = ["__version__"]
