"""A fit answer for the terminal."""

from collections.abc import Iterable, Iterator

from cpumodel.drawing.cells import node_label
from cpumodel.drawing.terminal import table
from cpumodel.fit.answers import Advice, ContainerFit, FitAnswer, NodeFit
from cpumodel.text import printable


def describe_fit(answer: FitAnswer) -> str:
    return "".join(f"{printable(line)}\n" for line in _lines(answer))


def _lines(answer: FitAnswer) -> Iterator[str]:
    for container in answer.pod.containers:
        if container.why_shared:
            yield f"The kubelet would not pin {container.name}. {container.why_shared}"
    if not answer.nodes:
        yield "There is no node to ask."
        return
    yield from table([("NODE", "FITS", "REPLICAS", "WHY"), *map(_row, answer.nodes)])
    if answer.advice:
        yield from ("", *_advice(answer.advice))
    unchecked = dict.fromkeys(name for node in answer.nodes for name in node.unchecked)
    yield from ("", f"Not considered{' on some or all nodes' * (len(answer.nodes) > 1)}: {', '.join(unchecked)}.")


def _row(node: NodeFit) -> tuple[str, str, str, str]:
    verdict = {True: "yes" if node.pinned else "unpinned", False: "no", None: "unknown"}[node.fits]
    return (
        node_label(node.name, node.simulated),
        verdict,
        "-" if node.replicas is None else str(node.replicas),
        f"{node.reason}. {node.message}" if node.reason else node.message,
    )


def _advice(advice: Advice) -> Iterator[str]:
    yield advice.message
    if advice.moves:
        rows = [(f"{m.namespace}/{m.pod}", str(m.cpus) or "-", m.to, _grants(m.containers)) for m in advice.moves]
        yield from table([("POD", "FREES", "GOES TO", "ON CPUS"), *rows])
        yield f"The new pod would get {_grants(advice.containers)}, if it starts before they are recreated."


def _grants(containers: Iterable[ContainerFit]) -> str:
    return " ".join(f"{one.name}={one.cpus}" for one in containers if one.cpus) or "the shared pool"
