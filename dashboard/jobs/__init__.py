"""Periodic work: Celery tasks, or the same functions on a timer where there is no Redis."""
