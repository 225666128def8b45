"""An alert's row as the API and the receivers see it."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, cast

from django.conf import settings
from msgspec.structs import asdict

from cpumodel import alert_shapes as shapes
from cpumodel.codec import from_json, to_json
from cpumodel.moments import to_datetime
from dashboard.alerts.models import Alert


def dashboard_url() -> str:
    """Without the setting, where `serve` last listened. Empty for a worker that has neither."""
    with suppress(OSError):
        return str(settings.PUBLIC_URL or (settings.DATA_DIR / settings.ADDRESS_FILE).read_text().strip())
    return ""


def describe_possible(row: Alert, base_url: str) -> shapes.PossibleAlert:
    account = from_json(to_json({**row.account, "url": base_url + row.account["url"]}), shapes.Account)
    return shapes.PossibleAlert(
        **asdict(account),
        labels=row.labels,
        node=row.node,
        code=row.code,
        severity=cast(Any, row.severity),
        simulated=row.simulated,
        since=to_datetime(row.since),
        stale=row.is_stale,
    )


def describe_alert(row: Alert, base_url: str, silenced_by: Sequence[int] = ()) -> shapes.Alert:
    acknowledgement = None
    if row.acknowledged_at is not None:
        at = to_datetime(row.acknowledged_at)
        acknowledgement = shapes.Acknowledgement(row.acknowledged_by or "", at, row.acknowledgement)
    return shapes.Alert(
        **asdict(describe_possible(row, base_url)),
        id=row.pk,
        rule=row.rule_name,
        rule_id=row.rule_id,
        state=cast(Any, row.state),
        fired_at=time_or_none(row.fired_at),
        clear_since=time_or_none(row.clear_since),
        resolved_at=time_or_none(row.resolved_at),
        resolution=row.resolution,
        escalated_from=cast(Any, row.escalated_from),
        acknowledgement=acknowledgement,
        silenced_by=list(silenced_by),
    )


def time_or_none(moment: int | None) -> datetime | None:
    return None if moment is None else to_datetime(moment)
