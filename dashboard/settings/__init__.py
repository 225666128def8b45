"""Django's settings. Everything that an operator can change is a `COREATLAS_*` variable; see docs/settings.md."""

from dashboard.settings.alerts import *
from dashboard.settings.api import *
from dashboard.settings.core import *
from dashboard.settings.logs import *
from dashboard.settings.signin import *
from dashboard.settings.store import *
from dashboard.settings.web import *
