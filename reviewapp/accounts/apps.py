from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "reviewapp.accounts"

    def ready(self) -> None:
        from reviewapp.accounts import sessions  # noqa: F401  (it listens for sign-ins)
