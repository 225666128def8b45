"""The text of the kernel's files, at the length that they have on a large machine."""

from collections.abc import Mapping

from cpumodel.cpuset import CpuSet

KERNEL_THREAD = 0x00200000
PER_CPU_KERNEL_THREAD = 0x04200000

# What a cgroup v2 folder holds besides the files that the agent reads. They make it slow to list.
OTHER_CGROUP_FILES = [
    f"{controller}.{name}"
    for controller, names in {
        "cgroup": "controllers freeze kill max.depth max.descendants pressure stat subtree_control threads type",
        "cpu": "idle max.burst pressure uclamp.max uclamp.min weight weight.nice",
        "cpuset": "cpus.partition mems",
        "hugetlb.1GB": "current events events.local max numa_stat rsvd.current rsvd.max",
        "hugetlb.2MB": "current events events.local max numa_stat rsvd.current rsvd.max",
        "io": "max pressure stat weight",
        "memory": "current events events.local high low max min numa_stat oom.group peak pressure reclaim stat "
        "swap.current swap.events swap.high swap.max",
        "pids": "current events max peak",
    }.items()
    for name in names.split()
]
_STATUS_BEFORE_MASK = (
    "Umask State Tgid Ngid Pid PPid TracerPid Uid Gid FDSize Groups NStgid NSpid NSpgid NSsid Kthread VmPeak VmSize "
    "VmLck VmPin VmHWM VmRSS RssAnon RssFile RssShmem VmData VmStk VmExe VmLib VmPTE VmSwap HugetlbPages CoreDumping "
    "THP_enabled Threads SigQ SigPnd ShdPnd SigBlk SigIgn SigCgt CapInh CapPrm CapEff CapBnd CapAmb NoNewPrivs Seccomp"
)
_STATUS_FILLER = "".join(f"{name}:\t0000000000000000\n" for name in _STATUS_BEFORE_MASK.split())
_NAMED_INTERRUPTS = "NMI LOC SPU PMI IWI RTR RES CAL TLB TRM THR DFR MCE MCP PIN NPI PIW"


def status(name: str, mask: str) -> str:
    allowed = f"Cpus_allowed:\t{CpuSet.parse(mask).bits:064x}\nCpus_allowed_list:\t{mask}\n"
    return f"Name:\t{name}\n{_STATUS_FILLER}{allowed}Mems_allowed_list:\t0-1\nvoluntary_ctxt_switches:\t100\n"


def stat(pid: int, name: str, flags: int, ticks: int, last_cpu: int) -> str:
    return f"{pid} ({name}) S 1 1 1 0 -1 {flags} 0 0 0 0 {ticks} 0 {'94137 ' * 23}{last_cpu}{' 0' * 13}\n"


def cpu_stat(seconds: int) -> str:
    usage = 10**12 + 700_000 * seconds
    times = f"usage_usec {usage}\nuser_usec {usage - 10**9}\nsystem_usec {10**9}\nnice_usec 0\n"
    return (
        f"{times}nr_periods {10**7 + 10 * seconds}\nnr_throttled 4\nthrottled_usec 250000\nnr_bursts 0\nburst_usec 0\n"
    )


def proc_stat(cpus: int, seconds: int) -> str:
    def line(cpu: int) -> str:
        busy = 20 + cpu % 60
        return f"cpu{cpu} {10**8 + busy * seconds} 5120 9183412 {10**8 + (100 - busy) * seconds} 48211 0 731245 0 0 0\n"

    return f"cpu  0 0 0 0 0 0 0 0 0 0\n{''.join(map(line, range(cpus)))}intr 1{' 0' * 4096}\nctxt 1\n"


def interrupts(cpus: int, rows: Mapping[str, Mapping[int, int]]) -> str:
    """`rows` has each device interrupt's counts by CPU, by its name."""

    def columns(counts: Mapping[int, int]) -> str:
        return "".join([f" {counts.get(cpu, 0):>10}" for cpu in range(cpus)])

    lines = [" " * 12 + "".join(f"CPU{cpu:<8}" for cpu in range(cpus))]
    lines += (
        f"{irq:>4}:{columns(counts)}  IR-PCI-MSI 1-edge      {name}"
        for irq, (name, counts) in enumerate(rows.items(), 40)
    )
    everywhere = columns(dict.fromkeys(range(cpus), 912_345_678))
    return "\n".join([*lines, *(f" {name}:{everywhere}   Interrupts" for name in _NAMED_INTERRUPTS.split()), ""])
