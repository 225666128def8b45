import re
from pathlib import Path


def print_peak_memory(agent_pid: int) -> None:
    (peak_kib,) = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{agent_pid}/status").read_text())
    print(f"agent's peak resident memory: {int(peak_kib) * 1024 / 1e6:.1f} MB")
