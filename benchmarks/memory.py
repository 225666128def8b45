import re
from pathlib import Path


def peak_memory_bytes(pid: int) -> int:
    (peak_kib,) = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(peak_kib) * 1024
