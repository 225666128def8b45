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
LIMITED = Counter(
    "coreatlas_limited_connections", "WebSockets refused or closed at a limit.", ["kind"], registry=REGISTRY
)
RELAY_UP = Gauge(
    "coreatlas_relay_up", "1 while Redis joins this replica to the others, or is not used.", registry=REGISTRY
)

RELAY_UP.set(1)
for kind in ("agent", "viewer"):
    LIMITED.labels(kind)
    CONNECTIONS.labels(kind)
