"""Where the pages and their files are served."""

import re

from django.core.exceptions import ImproperlyConfigured

from dashboard.settings.core import PUBLIC_URL

# Empty, or such as "/tools/atlas". It goes into cookies, headers and pages as it is.
PATH_PREFIX = re.sub(r"^[^/]*//[^/?#]*", "", PUBLIC_URL or "")
if not re.fullmatch(r"(/(?!\.\.?(/|$))[A-Za-z0-9._~-]+)*", PATH_PREFIX):
    raise ImproperlyConfigured(
        f"COREATLAS_PUBLIC_URL may end in a plain path such as /tools/atlas, but not in {PATH_PREFIX!r}"
    )
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = PATH_PREFIX or "/"

STATIC_URL = "/static/"
SERVESTATIC_USE_FINDERS = True  # The bundle is served from the package; there is no collectstatic step.
