"""A node that an agent watches for minutes, on a clock that the test moves."""

from collections import Counter

from cpumodel.cpuset import CpuSet
from nodeagent.roots.folder import FolderRoot
from nodeagent.scanner import Scanner
from tests.support.hosts import document_from

_TICKS_PER_MINUTE = 6000


class Minutes:
    def __init__(self, host):
        self.host = host
        self.reports = []
        self._now = 0
        self._busy, self._fired, self._periods, self._throttled, self._ticks = (Counter() for _ in range(5))
        self._rows = {}
        self._scanner = Scanner(FolderRoot(str(host.root)), lambda: self._now)
        self._write()
        self._scan = self._scanner.scan()

    def run(self, minutes=1, busy=(), interrupts=(), throttled=(), tasks=()):
        """What goes on meanwhile.

        `busy` is percent by CPU list, `interrupts` is a rate a second by (number, name, CPU), `throttled` is a
        percentage of periods by subject, and `tasks` is (percent, CPU) by (PID, command, mask, flags).
        """
        for _ in range(minutes):
            self._now += 60
            for cpus, percent in dict(busy).items():
                self._busy.update(dict.fromkeys(CpuSet.parse(cpus), percent * _TICKS_PER_MINUTE // 100))
            self._fired.update({key: round(60 * rate) for key, rate in dict(interrupts).items()})
            for subject, percent in dict(throttled).items():
                self._periods[subject] += 600
                self._throttled[subject] += round(6 * percent)
            for task, (percent, cpu) in dict(tasks).items():
                self._ticks[task] += percent * _TICKS_PER_MINUTE // 100
                self.host.run_on_host(*task, ticks=self._ticks[task], last_cpu=cpu)
            self._write()
            self._scan = self._scanner.scan()
            self.reports.append(self._scan.report)
        return self

    def document(self, *raw_objects):
        return document_from(self._scan, *raw_objects)

    def _write(self):
        total = self._now * _TICKS_PER_MINUTE // 60
        lines = (f"cpu{cpu} {self._busy[cpu]} 0 0 {total - self._busy[cpu]} 0 0 0 0 0 0\n" for cpu in range(16))
        self.host.write("proc/stat", "".join(lines))
        for (irq, name, cpu), count in self._fired.items():
            self._rows.setdefault(irq, (name, {}))[1][cpu] = count
        self.host.write_interrupts(self._rows)
        for subject, periods in self._periods.items():
            stat = f"usage_usec 1\nnr_periods {40 + periods}\nnr_throttled {4 + self._throttled[subject]}\n"
            self.host.write(f"{self.host.cgroups[subject]}/cpu.stat", stat)
