"""The admins' routes for users and tokens."""
