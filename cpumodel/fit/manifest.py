"""Reads the workload out of a manifest as people write them. Errors name the place."""

import re

from msgspec.structs import replace

from cpumodel.fields import Fields
from cpumodel.fit.demand import Demand
from cpumodel.fit.manifest_checks import PLACEHOLDER, check_placement, check_resources, containers_in
from cpumodel.fit.manifest_claims import claimed_cpus
from cpumodel.kinds.pods import PodObject, read_pod
from cpumodel.kinds.scheduling import Toleration
from cpumodel.object_files import label_of, raw_objects
from cpumodel.structured import parse_documents
from cpumodel.text import excerpt, listed, printable

MAX_MANIFEST_BYTES = 2**19
_MAX_VALUES = 200_000
_MAX_CONTAINERS = 100
_TEMPLATE = ("spec", "template")
_PATHS = {
    "Pod": (),
    **dict.fromkeys(("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job"), _TEMPLATE),
    "CronJob": ("spec", "jobTemplate", *_TEMPLATE),
}
_NAMED_LINE = re.compile(r"line ([0-9]+)")
# The DaemonSet controller adds these to its pods.
_DAEMON_TOLERATIONS = [
    Toleration(f"node.kubernetes.io/{name}", effect)
    for effect, names in (
        ("NoSchedule", ("unschedulable", "disk-pressure", "memory-pressure", "pid-pressure")),
        ("NoExecute", ("not-ready", "unreachable")),
    )
    for name in names
]


class WhichWorkloadError(ValueError):
    """The manifest holds several workloads, and none was picked."""

    def __init__(self, message: str, names: list[str]) -> None:
        super().__init__(message)
        self.names = names


def read_manifest(text: str, workload: str | None = None) -> Demand:
    """`workload` picks one of several, as `Kind/name` or just its name."""
    if len(text) > MAX_MANIFEST_BYTES or len(text.encode(errors="replace")) > MAX_MANIFEST_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_MANIFEST_BYTES // 1024} KiB")
    try:
        documents = parse_documents(text, _MAX_VALUES)
    except ValueError as error:
        raise ValueError(_unrendered(text, str(error)) or error) from error
    objects = [(kind, Fields(raw)) for kind, raw in raw_objects(documents) if isinstance(raw, dict)]
    kind, fields = _picked(objects, workload)
    try:
        return _demand(kind, fields, objects)
    except ValueError as error:
        hint = ". Render the template first" if PLACEHOLDER.search(str(error)) else ""
        raise ValueError(printable(f"{label_of(kind, fields.raw)}: {error}{hint}")) from error


def _unrendered(text: str, problem: str) -> str | None:
    """A template's braces are seldom valid YAML. Where they are, as in a quoted string, they are left alone."""
    lines = text.splitlines()
    named = _NAMED_LINE.search(problem)
    near = range(max(0, int(named[1]) - 2), min(int(named[1]), len(lines))) if named else ()
    number = next((number for number in near if re.search(r"\{[{%]", lines[number])), None)
    if number is None:
        return None
    return (
        f"line {number + 1} is an unrendered template ({excerpt(lines[number].strip())}). "
        "Render it first, for instance with `helm template`"
    )


def _picked(objects: list[tuple[str, Fields]], wanted: str | None) -> tuple[str, Fields]:
    workloads = [(kind, fields) for kind, fields in objects if kind in _PATHS]
    if not workloads:
        kinds = list(dict.fromkeys(excerpt(kind) for kind, _ in objects if kind))
        raise ValueError(f"it holds no {', '.join(_PATHS)}" + (f", only {listed(kinds)}" if kinds else ""))
    names = [_name_of(*one) for one in workloads]
    if len(set(names)) < len(names):
        names = [f"{f.text('metadata', 'namespace') or 'default'}/{_name_of(kind, f)}" for kind, f in workloads]
    by_name = dict(zip(names, workloads, strict=True))
    if wanted:
        matching = [one for name, one in by_name.items() if f"/{name}".lower().endswith(f"/{wanted.lower()}")]
    else:  # A chart's tests and hooks are not what it is installed for.
        matching = [one for one in by_name.values() if not one[1].text("metadata", "annotations", "helm.sh/hook")]
        matching = matching or list(by_name.values())
    if len(matching) == 1:
        return matching[0]
    trouble = f"it holds no workload {excerpt(wanted or '')}" if not matching else "it holds several workloads"
    raise WhichWorkloadError(f"{trouble}: pick one of {listed(list(by_name), most=10)}", list(by_name))


def _name_of(kind: str, fields: Fields) -> str:
    name = fields.text("metadata", "name") or fields.text("metadata", "generateName") or "unnamed"
    return f"{kind}/{name[:253]}"


def _demand(kind: str, fields: Fields, objects: list[tuple[str, Fields]]) -> Demand:
    template = fields.child(*_PATHS[kind])
    spec = template.child("spec")
    if not spec.children("containers"):
        raise ValueError(f"{spec.place}.containers is missing")
    if len(spec.children("containers")) + len(spec.children("initContainers")) > _MAX_CONTAINERS:
        raise ValueError(f"it has more than the limit of {_MAX_CONTAINERS} containers")
    for container in containers_in(spec):
        check_resources(container)
    name = _name_of(kind, fields)
    pod = read_pod(template.child("metadata"), spec, Fields(None), name.partition("/")[2])
    check_placement(fields, (*_PATHS[kind], "spec"))
    # A controller's live pod has the scheduler's choice for a node, and the question is about its successor.
    is_replaceable = kind == "Pod" and not pod.workload.startswith(("Pod/", "DaemonSet/"))
    containers = [container for container in pod.containers if container.kind != "ephemeral"]
    pod = replace(pod, workload=name, node="" if is_replaceable else pod.node, containers=containers)
    if len({container.name for container in pod.containers}) < len(pod.containers):
        raise ValueError("two of its containers have the same name")
    is_parallel = kind.endswith("Job")
    wanted = fields.integer(*_PATHS[kind][:-1], "parallelism" if is_parallel else "replicas") if kind != "Pod" else 1
    return Demand(
        _with_controllers_additions(pod, kind, fields),
        replicas=None if kind == "DaemonSet" else 1 if wanted is None else max(0, wanted),
        claimed=claimed_cpus(spec, objects),
    )


def _with_controllers_additions(pod: PodObject, kind: str, fields: Fields) -> PodObject:
    scheduling = pod.scheduling
    if kind == "DaemonSet":
        scheduling = replace(scheduling, tolerations=[*scheduling.tolerations, *_DAEMON_TOLERATIONS])
    if fields.children("spec", "volumeClaimTemplates") and "volumes" not in scheduling.other_rules:
        scheduling = replace(scheduling, other_rules=[*scheduling.other_rules, "volumes"])
    return replace(pod, scheduling=scheduling)
