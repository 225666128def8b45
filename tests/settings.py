"""The real settings, on a data folder of the tests' own."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("COREATLAS_")]:
    del os.environ[name]
_folder = os.environ["COREATLAS_DATA_DIR"] = tempfile.mkdtemp(prefix="coreatlas-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

from dashboard.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
