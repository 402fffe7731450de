from django.apps import AppConfig
from django.db.models.signals import post_migrate


class RetentionConfig(AppConfig):
    name = "reviewapp.retention"

    def ready(self) -> None:
        from reviewapp.retention import legal_holds, removals, sealing  # noqa: F401

        post_migrate.connect(sealing.seal, sender=self)
