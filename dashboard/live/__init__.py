"""The feed that browsers follow."""
