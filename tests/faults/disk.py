"""A small disk of a test's own, which it can fill."""

import errno
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path


class Disk:
    """`is_real` is false where this user may not mount one. Then it is a plain folder, and must never be filled."""

    def __init__(self, folder, is_real):
        self.folder, self.is_real = folder, is_real
        self._filler = folder / "filler"

    def fill(self):
        """Call it again to take what has been freed since."""
        assert os.path.ismount(self.folder)
        with self._filler.open("ab", buffering=0) as filler:
            try:
                while filler.write(bytes(2**20)):
                    pass
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

    def free(self):
        self._filler.unlink()


@contextmanager
def small_disk(mebibytes):
    with tempfile.TemporaryDirectory(prefix="coreatlas-disk-") as folder:
        mount = ["mount", "-t", "tmpfs", "-o", f"size={mebibytes}m", "tmpfs", folder]
        is_real = (
            os.geteuid() == 0 and sys.platform == "linux" and subprocess.run(mount, capture_output=True).returncode == 0
        )
        try:
            yield Disk(Path(folder), is_real)
        finally:
            if is_real:
                subprocess.run(["umount", "--lazy", folder], check=True)
