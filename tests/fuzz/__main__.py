"""Fuzzes one target with atheris. It goes on after a fault, and saves an input for each place that failed."""

import argparse
import hashlib
import os
import random
import resource
import signal
import sys
import time
import traceback
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["cpumodel", "nodeagent"]):
    from tests.fuzz.targets import TARGETS

_HANG_SECONDS = 2  # Of CPU time, with the instrumentation's cost.
_MOST_MEMORY = 2 * 2**30


class Hang(BaseException):
    """Not an `Exception`, which the code under test might catch."""


def _interrupt(*_):
    raise Hang


class Campaign:
    def __init__(self, name, folder, seconds):
        self._name, self._folder, self._target = name, folder, TARGETS[name]()
        self._seconds, self._began = seconds, time.process_time()
        self._runs, self._places = 0, set()

    def start(self):
        corpus = self._folder / "corpus" / self._name
        corpus.mkdir(parents=True, exist_ok=True)
        for seed in self._target.seeds:
            (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
        signal.signal(signal.SIGPROF, _interrupt)
        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
        flags = ["-max_len=65536", "-len_control=0", "-verbosity=0", f"-artifact_prefix={self._folder}/{self._name}-"]
        atheris.Setup([sys.argv[0], str(corpus), *flags], self._run, custom_mutator=self._mutate)
        atheris.Fuzz()

    def _mutate(self, data, max_size, seed):
        rng = random.Random(seed)
        if rng.random() < 0.3:
            return atheris.Mutate(data, max_size)
        for _ in range(rng.choice((1, 1, 2, 3))):
            data = self._target.mutate(data, rng)
        return data[:max_size]

    def _run(self, data):
        self._runs += 1
        try:
            signal.setitimer(signal.ITIMER_PROF, _HANG_SECONDS)
            self._target.run(data)
        except (Exception, Hang) as error:
            signal.setitimer(signal.ITIMER_PROF, 0)
            self._keep(data, error)
        signal.setitimer(signal.ITIMER_PROF, 0)
        if time.process_time() - self._began > self._seconds:
            print(f"{self._name}: {self._runs} runs in {self._seconds} s, {len(self._places)} faults", flush=True)
            os._exit(bool(self._places))  # libFuzzer takes any other exit for a crash.

    def _keep(self, data, error):
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
        field = str(error).rpartition(" - at ")[2].partition("[")[0] if " - at " in str(error) else ""
        place = (type(error), frames[-1].filename, frames[-1].lineno, field)
        if place not in self._places:
            self._places.add(place)
            file = self._folder / f"{self._name}-{hashlib.sha1(data).hexdigest()[:8]}"
            file.write_bytes(data)
            print(f"{file}: {str(error)[:200]!r} ({type(error).__name__})", flush=True)
            print(*traceback.format_list(frames[-4:]), sep="", flush=True)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("target", choices=TARGETS)
parser.add_argument("folder", type=Path, help="for the corpus, and the inputs that fail")
parser.add_argument("seconds", type=int, help="of CPU time")
options = parser.parse_args()
Campaign(options.target, options.folder, options.seconds).start()
