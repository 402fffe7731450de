from typing import Any

from django.db import models


class Changeable(models.Model):
    class Meta:
        abstract = True

    def change(self, **fields: Any) -> None:
        """Saves only these, so that a stale copy undoes nobody else's change."""
        for name, value in fields.items():
            setattr(self, name, value)
        self.save(update_fields=fields)
