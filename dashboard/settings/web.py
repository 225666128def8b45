"""Where the pages and their files are served."""

STATIC_URL = "static/"
SERVESTATIC_USE_FINDERS = True  # The bundle is served from the package; there is no collectstatic step.
