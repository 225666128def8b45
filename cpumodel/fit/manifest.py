"""Reads the workload out of a manifest as people write them. Errors name the place."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from cpumodel.fields import Fields
from cpumodel.fit.demand import Demand
from cpumodel.kinds.claims import CAPACITY, DRIVER
from cpumodel.kinds.pods import PodObject, read_pod
from cpumodel.kinds.scheduling import Toleration
from cpumodel.object_files import label_of, raw_objects
from cpumodel.quantity import parse_amount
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
_PLACEMENT = ("nodeSelector", "nodeName", "affinity", "tolerations")
_PLACEHOLDER = re.compile(r"\{\{|\{%|\$[({]?[A-Za-z_]")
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
        hint = ". Render the template first" if _PLACEHOLDER.search(str(error)) else ""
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
    for container in _containers(spec):
        _check_resources(container)
    name = _name_of(kind, fields)
    pod = read_pod(template.child("metadata"), spec, Fields(None), name.partition("/")[2])
    _check_placement(fields, kind)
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
        claimed=_claimed(spec, objects),
    )


def _containers(spec: Fields) -> Iterator[Fields]:
    return (container for key in ("initContainers", "containers") for container in spec.children(key))


def _check_resources(container: Fields) -> None:
    """What the API server would refuse, and what is only ever a slip of the keys or of indentation."""
    resources = container.child("resources")
    misplaced = [f"{container.place}.{key}" for key in ("limits", "requests", "resource") if key in container.raw]
    misplaced += [f"{resources.place}.{k[:40]}" for k in resources.raw if k not in ("limits", "requests", "claims")]
    for amounts in (resources.child("limits"), resources.child("requests")):
        known = ("cpu", "memory", "ephemeral-storage")
        unknown = (
            key for key in amounts.raw if key not in known and "/" not in key and not key.startswith("hugepages")
        )
        misplaced += [f"{amounts.place}.{key[:40]}" for key in unknown]
    if misplaced:
        raise ValueError(f"{misplaced[0]} is not a field; amounts belong under resources.limits or resources.requests")
    for name in ("cpu", "memory"):
        request, limit = (resources.parsed(parse_amount, key, name) for key in ("requests", "limits"))
        if request is not None and limit is not None and request > limit:
            raise ValueError(f"{resources.place}.requests.{name} is above its limit")


def _check_placement(fields: Fields, kind: str) -> None:
    """A rule at the wrong level, or one that is still a placeholder, would pass for no rule or for another."""
    path = (*_PATHS[kind], "spec")
    spec = fields.child(*path)
    for wrong in (*(fields.child(*path[:depth]) for depth in range(len(path))), *_containers(spec)):
        if key := next((key for key in _PLACEMENT if key in wrong.raw), None):
            raise ValueError(f"{f'{wrong.place}.{key}'.lstrip('.')} is not a field; it belongs under {spec.place}")
    for key in _PLACEMENT:
        if text := next((text for text in _texts_in(spec.raw.get(key)) if _PLACEHOLDER.search(text)), None):
            raise ValueError(f"{spec.place}.{key}: {excerpt(text)} is a placeholder")


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    for item in (*value, *value.values()) if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _texts_in(item)


def _with_controllers_additions(pod: PodObject, kind: str, fields: Fields) -> PodObject:
    scheduling = pod.scheduling
    if kind == "DaemonSet":
        scheduling = replace(scheduling, tolerations=[*scheduling.tolerations, *_DAEMON_TOLERATIONS])
    if fields.children("spec", "volumeClaimTemplates") and "volumes" not in scheduling.other_rules:
        scheduling = replace(scheduling, other_rules=[*scheduling.other_rules, "volumes"])
    return replace(pod, scheduling=scheduling)


def _claimed(spec: Fields, objects: list[tuple[str, Fields]]) -> dict[str, int | None]:
    """A claim that the manifest does not define may be for CPUs or for anything else."""
    paths = {"ResourceClaim": ("spec",), "ResourceClaimTemplate": ("spec", "spec")}
    defined = {(k, f.text("metadata", "name")): _cpus_in(f.child(*paths[k])) for k, f in objects if k in paths}
    sizes = {
        claim.text("name"): defined.get(("ResourceClaim", claim.text("resourceClaimName")))
        if claim.text("resourceClaimName")
        else defined.get(("ResourceClaimTemplate", claim.text("resourceClaimTemplateName")))
        for claim in spec.children("resourceClaims")
    }
    claimed: dict[str, int | None] = {}
    for container in _containers(spec):
        used = [claim.text("name") for claim in container.children("resources", "claims")]
        counts = [sizes.get(name) for name in used]
        claimed[container.required("name")] = None if None in counts else sum(count or 0 for count in counts)
        sizes.update({name: 0 for name in used if sizes.get(name)})  # A claim counts once.
    return {name: cpus for name, cpus in claimed.items() if cpus != 0}


def _cpus_in(claim: Fields) -> int | None:
    """`None` where the scheduler may choose among alternatives, or takes all that there is."""
    total = 0
    for request in claim.children("devices", "requests"):
        exact = request.child("exactly") or request
        millicores = exact.millicores("capacity", "requests", CAPACITY)
        if request.children("firstAvailable") or exact.text("allocationMode") == "All":
            return None
        if millicores or exact.text("deviceClassName") == DRIVER:
            total += max(1, exact.integer("count") or 1) * -(-(millicores or 1000) // 1000)
    return total
