from django.apps import AppConfig


class AuditsConfig(AppConfig):
    name = "reviewapp.audits"

    def ready(self) -> None:
        from reviewapp.audits import leavers  # noqa: F401  (it listens for people who leave)
