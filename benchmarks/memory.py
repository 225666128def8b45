import re
from pathlib import Path


def peak_memory_bytes(pid: int) -> int:
    (peak_kib,) = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(peak_kib) * 1024


def print_peak_memory(agent_pid: int) -> None:
    print(f"agent's peak resident memory: {peak_memory_bytes(agent_pid) / 1e6:.1f} MB")
