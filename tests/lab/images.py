"""The Dockerfile's images without a container engine: its steps run as plain processes, each stage in a folder."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.needs import REPOSITORY

_GUEST = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "coreatlas-lab/debian"
_IN_THE_IMAGE = re.compile(r"(?<=\s)/(?=(?:opt|data|wheels)\b)")
_LIBRARIES = "usr/lib/x86_64-linux-gnu"


def build_stages(folder):
    """The folder of each stage, by name. The base image is stood in for by this Python."""
    stages = {}
    for line in (REPOSITORY / "Dockerfile").read_text().replace("\\\n", "").splitlines():
        verb, _, rest = line.partition(" ")
        if verb == "FROM":
            parent, _, name = rest.split()
            here = root = stages[name] = folder / name
            root.mkdir(parents=True)
            if parent in stages:
                _copy(stages[parent], root)
        elif verb == "WORKDIR":
            here = root / rest.lstrip("/")
            here.mkdir()
        elif verb == "COPY":
            *sources, target = rest.split()
            origin = stages[sources.pop(0).removeprefix("--from=")] if rest.startswith("--from=") else REPOSITORY
            for source in sources:
                _copy(origin / source.lstrip("/"), root / target[1:] if target.startswith("/") else here / target)
        elif verb == "RUN":
            path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
            script = _IN_THE_IMAGE.sub(f"{root}/", rest)
            subprocess.run(["sh", "-c", script], cwd=here, env={**os.environ, "PATH": path}, check=True)
    return stages


def add_python(root):
    """Makes a stage a whole root file system, with the Python and the BusyBox of the lab's guest."""
    programs = ["usr/bin/python3.11", "usr/bin/busybox"]
    modules = [path.relative_to(_GUEST) for path in _GUEST.glob("usr/lib/python3.11/lib-dynload/*.so")]
    linked = [f"/{path}" for path in (programs[0], *modules, f"{_LIBRARIES}/libstdc++.so.6")]
    listing = subprocess.run(["chroot", _GUEST, "ldd", *linked], check=True, capture_output=True, text=True).stdout
    needed = {*re.findall(r"=> \S+/(\S+)", listing), "ld-linux-x86-64.so.2", "libstdc++.so.6"}
    needed |= {"libpthread.so.0", "libdl.so.2", "librt.so.1", "libresolv.so.2"}  # Wheels still name these.
    for path in (*programs, *(f"{_LIBRARIES}/{name}" for name in needed)):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(_GUEST / path, root / path)
    _copy(_GUEST / "usr/lib/python3.11", root / "usr/lib/python3.11")

    links = {"lib": "usr/lib", "lib64": _LIBRARIES, "usr/bin/coreatlas": "/opt/coreatlas/bin/coreatlas"}
    links |= {f"usr/bin/{name}": "busybox" for name in ("sh", "true", "sleep", "ls", "cat", "grep")}
    links["opt/coreatlas/bin/python"] = "/usr/bin/python3.11"
    for link, target in links.items():
        (root / link).unlink(missing_ok=True)
        (root / link).symlink_to(target)
    (root / "opt/coreatlas/pyvenv.cfg").write_text("home = /usr/bin\n")
    script = root / "opt/coreatlas/bin/coreatlas"
    script.write_text("#!/opt/coreatlas/bin/python\n" + script.read_text().partition("\n")[2])


def _copy(source, target):
    subprocess.run(["cp", "-a", f"{source}/." if source.is_dir() else source, _with_parent(target)], check=True)


def _with_parent(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


if __name__ == "__main__":
    add_python(build_stages(Path(sys.argv[1]))["agent"])
