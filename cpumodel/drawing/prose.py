"""Findings and other sentences, for the terminal."""

import textwrap
from collections.abc import Iterator

from cpumodel.answers import FindingDetail
from cpumodel.cpuset import CpuSet
from cpumodel.document import Container, Finding
from cpumodel.drawing.cells import is_settled
from cpumodel.text import printable

_SEVERITY_STYLES = {"critical": "1;31", "warning": "1;33", "info": "1"}


def styled(text: str, style: str, colour: bool) -> str:
    return f"\033[{style}m{text}\033[0m" if colour and style else text


def wrapped(text: str, width: int, indent: str = "  ") -> list[str]:
    return textwrap.wrap(
        printable(text),
        width,
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def shown(cpus: CpuSet | None) -> str:
    return "?" if cpus is None else str(cpus) or "none"


def layers(container: Container) -> tuple[str, str, str]:
    """Its declared, enforced and affinity sets, as cells of a table."""
    is_unplaced = container.exclusive is False and container.pool is None and container.declared is None
    declared = "-" if is_unplaced else shown(container.declared)
    if container.running is False:
        return declared, "not running", ""
    return declared, shown(container.enforced), shown(container.affinity)


def finding_lines(finding: Finding, width: int, colour: bool) -> Iterator[str]:
    if isinstance(finding, FindingDetail) and (accepted := finding.acceptance):
        yield printable(f"accepted: {finding.code}. {finding.message}")
        until = f"{accepted.expires_at:%Y-%m-%d %H:%M} UTC"
        yield from wrapped(f"By {accepted.accepted_by}, until {until}: {' '.join(accepted.reason.split())}", width)
    elif not is_settled(finding):
        yield printable(f"settling: {finding.code}. {finding.message}")
    else:
        yield styled(f"{finding.severity}: {finding.code}", _SEVERITY_STYLES[finding.severity], colour)
        yield from (*wrapped(finding.message, width), *wrapped(finding.remedy, width))
        if finding.confirm:
            yield printable(f"  Confirm with: {finding.confirm}")
        yield printable(f"  More: coreatlas explain {finding.code}")
