from tests.support.discretion import discreet_rules  # noqa: F401
