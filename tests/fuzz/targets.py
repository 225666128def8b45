"""What is fuzzed. `run` raises only for a fault: a clear refusal of the input is the right answer."""

import io
import json
import re
import tarfile
import tempfile
from contextlib import suppress
from itertools import count
from unittest.mock import patch

import msgspec
import yaml

from cpumodel import wire
from cpumodel.codec import to_json, to_msgpack
from cpumodel.drawing.fit import describe_fit
from cpumodel.fit.fleet import fit
from cpumodel.fit.manifest import read_manifest
from cpumodel.object_files import ObjectSet
from cpumodel.simulation.fleet import build_fleet
from cpumodel.structured import decode_text, parse_documents
from dashboard.history.packing import pack
from nodeagent.capture import record_node
from nodeagent.readers.source import SourceReader
from nodeagent.roots.archive import ArchiveRoot
from nodeagent.roots.base import RootError
from nodeagent.sampling import CounterSampler
from nodeagent.scanner import Scanner
from tests.fuzz.judging import follow, judge
from tests.fuzz.mutations import mutated_text, mutated_value
from tests.fuzz.nodes import MemoryRoot, seed_nodes
from tests.model.test_manifests import DEPLOYMENT, SERVICE
from tests.support.manifests import container, node_object, objects_from, pod, site


def _sent(message):
    """What an agent sends, the dashboard must accept, or the node is never seen again."""
    return wire.decode_from_agent(wire.encode(message))


def _alike(path):
    return re.sub(r"[0-9a-f_-]{30,}|[0-9]+", "", path)


class Target:
    """An input's first byte picks one of `cases`."""

    def pick(self, data):
        return self.cases[data[0] % len(self.cases) if data else 0], data[1:]

    def mutate(self, data, rng):
        return data[:1] + mutated_text(data[1:], rng)


class Parsers(Target):
    """Each function that a reader parses a file with, alone, which is a hundred times as quick as a scan."""

    def __init__(self):
        found, real = {}, SourceReader.parsed

        def noting(source, path, parse, *limit, **options):
            def parse_and_note(text):
                found.setdefault(getattr(parse, "__code__", parse), (parse, {}))[1][_alike(path)] = text
                return parse(text)

            return real(source, path, parse_and_note, *limit, **options)

        with patch.object(SourceReader, "parsed", noting):
            for node in seed_nodes():
                Scanner(MemoryRoot(node.files)).scan()
        self.cases = [parse for parse, _ in found.values()]
        self.seeds = [
            bytes([n]) + text.encode() for n, (_, texts) in enumerate(found.values()) for text in texts.values()
        ]

    def run(self, data):
        parse, content = self.pick(data)
        with suppress(ValueError):
            parse(decode_text(content))


class Files(Target):
    """A node with one file changed or added, from the scan to the page. The input is a path, a newline and content."""

    def __init__(self):
        self.cases = [(MemoryRoot(node.files), objects_from(node.objects)) for node in seed_nodes()]
        kinds = {}
        for number, node in enumerate(seed_nodes()):
            for path, content in node.files.items():
                is_state = path.startswith("var/lib/kubelet/") or path.endswith("cmdline")  # These differ in kind.
                kinds.setdefault((_alike(path), is_state and number), bytes([number]) + path.encode() + b"\n" + content)
        self.seeds, self._judged = list(kinds.values()), set()

    def mutate(self, data, rng):
        parts = list(data[1:].partition(b"\n"))
        place = 0 if rng.random() < 0.15 else 2
        parts[place] = mutated_text(parts[place], rng)
        return data[:1] + b"".join(parts)

    def run(self, data):
        (root, objects), rest = self.pick(data)
        path, _, content = rest.partition(b"\n")
        parts = [part[:255] for part in path.replace(b"\0", b"").split(b"/") if part.strip(b".")]
        scanner = Scanner(
            root.changed(b"/".join(parts).decode(errors="surrogateescape"), content), count(0, 60).__next__
        )
        scan = scanner.scan()
        state = _sent(wire.State(1, 0, scan.report))
        counters = _sent(wire.Counters(2, 0, CounterSampler().sample(scan.counters, 0)))
        if (digest := wire.report_digest(state.report)) not in self._judged:
            self._judged.add(digest)
            judge(_sent(wire.State(3, 0, scanner.scan().report)).report, objects, counters.containers)


class Archives(Target):
    """The input is a tar archive, which may be compressed."""

    def __init__(self):
        wanted = ("cpu/online", "cpu0/topology/core_cpus_list", "cpu_manager_state", "proc/cmdline")
        files = {path: data for path, data in seed_nodes()[0].files.items() if path.endswith(wanted)}
        forms = [("w", tarfile.GNU_FORMAT), *((f"w:{how}", tarfile.PAX_FORMAT) for how in ("", "gz", "bz2", "xz"))]
        self.seeds = [self._archive(files, mode, form) for mode, form in forms]

    @staticmethod
    def _archive(files, mode, form):
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode=mode, format=form) as archive:
            for path, data in files.items():
                member = tarfile.TarInfo(f"node/{path}")
                member.size, member.mtime, member.pax_headers = len(data), 1.5, {"comment": "a note"}
                archive.addfile(member, io.BytesIO(data))
            for name, kind in (
                ("var/run", tarfile.SYMTYPE),
                ("proc/stat", tarfile.LNKTYPE),
                ("x" * 120, tarfile.DIRTYPE),
            ):
                member = tarfile.TarInfo(f"node/{name}")
                member.type, member.linkname = kind, "node/proc/cmdline"
                archive.addfile(member)
        return buffer.getvalue()

    def mutate(self, data, rng):
        """Changes a member's header, which a checksum guards from blind changes."""
        buffer = io.BytesIO()
        try:
            with tarfile.open(fileobj=io.BytesIO(data)) as old, tarfile.open(fileobj=buffer, mode="w") as new:
                chosen = rng.choice(old.getmembers())
                for member in old:
                    content = old.extractfile(member) if member.isreg() else None
                    if member is chosen:
                        name = rng.choice(["path", "linkpath", "mtime", "size", "comment", "GNU.sparse.map", "type"])
                        value = mutated_text({"path": member.name}.get(name, "0,1").encode(), rng)
                        member.pax_headers[name] = value[:4000].decode(errors="surrogateescape")
                        member.type = rng.choice(tarfile.SUPPORTED_TYPES) if name == "type" else member.type
                    new.addfile(member, content)
        except Exception:  # It was too damaged to change in this way.
            return data
        return buffer.getvalue()

    def run(self, data):
        with tempfile.NamedTemporaryFile() as file, suppress(RootError):
            file.write(data)
            file.flush()
            root = ArchiveRoot(file.name)
            record_node(root).save(io.BytesIO(), int(root.newest_time.timestamp()))


class Frames(Target):
    """A frame of the agent protocol, in either direction."""

    def __init__(self):
        self.cases = [(Scanner(MemoryRoot(n.files)).scan().report, objects_from(n.objects)) for n in seed_nodes()]
        fleet = build_fleet(50, seed=0)
        troubled = [fleet[place] for place in (21, 22, 32, 48)]
        self.cases += [(node.report(), node.objects()) for node in troubled]
        others = [
            *(wire.Hello(1, "node", "ab", 0), wire.Usage(1, 0, b"\1\2"), wire.Live(b"\xff"), wire.Unchanged(0, b"x")),
            *(wire.Counters(1, 0, troubled[0].counters()), wire.Welcome(1), wire.Ack([1]), wire.Busy(1.5)),
        ]
        states = [wire.State(1, 0, report) for report, _ in self.cases]
        self.seeds = [bytes([n, 0]) + to_msgpack(message) for n, message in enumerate([*states, *others])]
        self.seeds.append(b"\0" + wire.encode(states[0]))

    def mutate(self, data, rng):
        with suppress(ValueError, TypeError, RecursionError, OverflowError, msgspec.DecodeError):
            return data[:2] + msgspec.msgpack.encode(mutated_value(msgspec.msgpack.decode(data[2:]), rng))
        return data

    def run(self, data):
        (report, objects), frame = self.pick(data)
        with suppress(wire.WireError):
            wire.decode_from_dashboard(frame)
        try:
            message = wire.decode_from_agent(frame)
        except wire.WireError:
            return
        pack(message)
        if isinstance(message, wire.State):
            judge(message.report, objects)
            follow(report, message.report, objects)
        elif isinstance(message, wire.Counters):
            judge(report, objects, message.containers)


class Manifests(Target):
    """The text of `fit -f`, and the answer for it."""

    def __init__(self):
        self.cases = [site(Scanner(MemoryRoot(seed_nodes()[0].files)).scan().report, node_object(labels={"size": "4"}))]
        terms = [{"matchExpressions": [{"key": "size", "operator": op, "values": ["2"]} for op in ("Gt", "NotIn")]}]
        rich = pod(
            container("app", "2", restartPolicy="Always"),
            initContainers=[container("setup", "500m")],
            overhead={"cpu": "100m"},
            nodeSelector={"size": "4"},
            tolerations=[{"key": "a", "operator": "Exists", "effect": "NoSchedule"}],
            affinity={"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}},
            resourceClaims=[{"name": "fast", "resourceClaimTemplateName": "fast"}],
        )
        request = {
            "name": "a",
            "exactly": {"deviceClassName": "dra.cpu", "capacity": {"requests": {"dra.cpu/cpu": "2"}}},
        }
        claim = {"kind": "ResourceClaimTemplate", "metadata": {"name": "fast"}}
        claim["spec"] = {"spec": {"devices": {"requests": [request]}}}
        job = {"kind": "CronJob", "spec": {"jobTemplate": {"spec": {"parallelism": 2, "template": pod(1)}}}}
        documents = [[rich, claim], job, pod(2, resources={"limits": {"cpu": 4}}), yaml.safe_load(DEPLOYMENT)]
        anchors = "x: [&a {cpu: 9}, &a {cpu: 2}]\n" + DEPLOYMENT.replace("cpu: 2", "<<: *a")
        texts = [*map(json.dumps, documents), yaml.safe_dump_all([rich, claim]), SERVICE + DEPLOYMENT, anchors]
        self.seeds = [b"\0" + text.encode() for text in texts]

    def run(self, data):
        node, text = self.pick(data)
        try:
            demand = read_manifest(decode_text(text))
        except ValueError as error:
            to_json(str(error))
            return
        answer = fit([node], demand)
        to_json([answer, describe_fit(answer)])


class Objects(Target):
    """The text of `--objects`. The watcher trims the API's objects with the same functions."""

    def __init__(self):
        self.cases = [Scanner(MemoryRoot(node.files)).scan().report for node in seed_nodes()]
        self.seeds = [bytes([n]) + json.dumps(node.objects).encode() for n, node in enumerate(seed_nodes())]

    def run(self, data):
        report, text = self.pick(data)
        try:
            documents = parse_documents(decode_text(text), 10**6)
        except ValueError:
            return
        (given := ObjectSet()).add(documents)
        pack(objects := given.of_node("node"))
        judge(report, objects)


TARGETS = {target.__name__.lower(): target for target in (Parsers, Files, Archives, Frames, Manifests, Objects)}
