"""The health of this process, for /metrics."""

from prometheus_client import CollectorRegistry, Counter, Gauge, ProcessCollector, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]
REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

CONNECTIONS = Gauge("coreatlas_connections", "Open WebSockets.", ["kind"], registry=REGISTRY)
QUEUED_MESSAGES = Gauge("coreatlas_ingest_queued_messages", "Messages waiting for the store.", registry=REGISTRY)
MESSAGES = Counter("coreatlas_ingest_messages", "Messages received from agents.", registry=REGISTRY)
MALFORMED_MESSAGES = Counter("coreatlas_ingest_malformed_messages", "Messages refused.", registry=REGISTRY)
STORE_FAILURES = Counter("coreatlas_ingest_store_failures", "Writes that failed.", registry=REGISTRY)

for kind in ("agent", "viewer"):
    CONNECTIONS.labels(kind)
