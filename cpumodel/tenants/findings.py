"""Findings and events. Their sentences are shown whole or not at all, since a name cannot be told from other words."""

from collections.abc import Iterable
from typing import Any, TypeVar

from cpumodel.document import TrackedFinding
from cpumodel.events import EventKind
from cpumodel.managers import MANAGER_NAMES
from cpumodel.tenants.tenant import OTHERS, Tenant, keeping
from cpumodel.text import cpus_phrase, listed

F = TypeVar("F", bound=TrackedFinding)

# These bear on everybody on a node. Their subject is the node or a pool.
NODE_WIDE_CODES = frozenset({"node-silent", "pool-exhausted", "pool-fragmented", "shared-pool-saturated"})
# The rules whose sentences name no pod but their subjects. `tests/support/discretion.py` holds them to it.
DISCREET_CODES = frozenset(
    {"node-silent", "pool-exhausted", "shared-pool-saturated", "admission-loop", "affinity-inherited", "baseline-lost"}
    | {"cpuset-drift", "granted-cpu-offline", "init-stranded", "irq-on-exclusive", "numa-misaligned", "pin-missing"}
    | {"pinned-throttled", "resize-stuck"}
)
_PLAIN_FIELDS = (
    *("id", "code", "severity", "title", "cpus", "settle_seconds", "expires_at", "since", "state"),
    *("docs_url", "node", "simulated", "opened_at", "resolved_at"),
)

# An event about a finding has the finding's whole sentence and only its first subject, so it is in neither list.
NODE_EVENTS: tuple[EventKind, ...] = (
    *("node-joined", "data-stopped", "data-resumed", "topology-changed", "manager-changed", "node-deleted"),
)
POD_EVENTS: tuple[EventKind, ...] = (
    *("container-stopped", "cpus-released", "cpus-granted", "container-started", "resized", "cpuset-changed"),
    "pod-rejected",
)


def findings_for(tenant: Tenant, findings: Iterable[F]) -> list[F]:
    shown = (one for one in findings if one.code in NODE_WIDE_CODES or any(map(tenant.owns, one.subjects)))
    return [finding_for(tenant, one) for one in shown]


def finding_for(tenant: Tenant, finding: F) -> F:
    subjects = finding.subjects if finding.code in NODE_WIDE_CODES else _subjects_for(tenant, finding.subjects)
    if finding.code in DISCREET_CODES and subjects == finding.subjects:
        words = {"message": finding.message, "remedy": finding.remedy, "confirm": finding.confirm}
    else:
        where = f", on {cpus_phrase(finding.cpus)}" if finding.cpus else ""
        words = {
            "message": f"{finding.title}. This concerns {listed(subjects or ['the node'])}{where}.",
            "remedy": "The details can name other tenants. Ask someone who may see every namespace.",
        }
    accepted: Any = getattr(finding, "acceptance", None)
    acceptance = accepted and keeping(
        accepted, ("id", "accepted_at", "expires_at"), reason="", accepted_by="an operator"
    )
    return keeping(finding, _PLAIN_FIELDS, key=finding.id, subjects=subjects, acceptance=acceptance, **words)


def _subjects_for(tenant: Tenant, subjects: list[str]) -> list[str]:
    """In their order, which tells a CPU's owner from those who intrude."""
    pods = (subject for subject in subjects if subject.rpartition("/")[0] not in MANAGER_NAMES)  # Not the pools.
    return list(dict.fromkeys(subject if tenant.owns(subject) else OTHERS for subject in pods))
