from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "reviewapp.review"

    def ready(self) -> None:
        from reviewapp.review import leavers, references  # noqa: F401  (they listen for signals)
