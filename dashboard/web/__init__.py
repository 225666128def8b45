"""The page that loads the front end, and the health checks."""
