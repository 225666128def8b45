"""The kernel arguments that bear on CPUs and latency. The others may hold secrets, and never leave the node."""

from cpumodel.text import clean
from nodeagent.readers.source import SourceReader

KERNEL_ARGUMENTS = "proc/cmdline"
_NAMES = frozenset(
    (
        *("isolcpus", "nohz", "nohz_full", "rcu_nocbs", "rcu_nocb_poll", "irqaffinity", "threadirqs", "preempt"),
        *("kthread_cpus", "workqueue.unbound_cpus", "systemd.cpu_affinity", "tuned.non_isolcpus", "skew_tick"),
        *("nosmt", "smt", "maxcpus", "nr_cpus", "mitigations", "numa", "numa_balancing", "tsc", "clocksource"),
        *("idle", "intel_pstate", "amd_pstate", "intel_idle.max_cstate", "processor.max_cstate", "cpuidle.off"),
        *("cpufreq.default_governor", "nmi_watchdog", "nowatchdog", "nosoftlockup", "rcutree.kthread_prio"),
        *("rcupdate.rcu_normal_after_boot", "transparent_hugepage", "default_hugepagesz", "hugepagesz", "hugepages"),
    )
)
_LONGEST_VALUE = 1024


def read_kernel_args(source: SourceReader) -> dict[str, str] | None:
    return source.parsed(KERNEL_ARGUMENTS, parse_kernel_args)


def parse_kernel_args(text: str) -> dict[str, str]:
    """A switch has an empty value. Those of a repeated argument are joined by spaces, in order."""
    values: dict[str, list[str]] = {}
    for word in kept_words(text):
        name, _, value = word.partition("=")
        values.setdefault(name.replace("-", "_"), []).append(value)
    return {name: clean(" ".join(filter(None, some))[:_LONGEST_VALUE]) for name, some in sorted(values.items())}


def kept_words(text: str) -> list[str]:
    words, is_quoted = [], False
    for word in text.split():
        if word == "--" and not is_quoted:  # The rest is for init.
            break
        if not is_quoted and word.replace('"', "").partition("=")[0].replace("-", "_") in _NAMES:
            words.append(word.replace('"', ""))
        is_quoted ^= word.count('"') % 2 == 1
    return words
