"""The checks of `coreatlas doctor`. Those of variables and of a node must work without Django."""
