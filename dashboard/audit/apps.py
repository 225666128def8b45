from importlib import import_module

from django.apps import AppConfig


class AuditConfig(AppConfig):
    name = "dashboard.audit"

    def ready(self) -> None:
        import_module("dashboard.audit.signals")
