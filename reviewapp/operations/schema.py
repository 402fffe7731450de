"""Which migrations the database has had, and its tables as those left them."""

from collections.abc import Iterable
from functools import cache

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.graph import MigrationGraph
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

Migration = tuple[str, str]  # an app and a name


def known_migrations() -> set[Migration]:
    return set(_graph().nodes)


def applied_migrations() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())


def is_migrated() -> bool:
    return known_migrations() <= applied_migrations()


def apply_in_transaction(migrations: set[Migration]) -> None:
    """Apply those of them that the database lacks, inside the caller's transaction."""

    def settle(step: str, *details: object) -> None:
        """As a commit would: run the deferred checks, and undo any SET CONSTRAINTS."""
        if step == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, settle)
    leaves = executor.loader.graph.leaf_nodes()
    plan = [s for s in executor.migration_plan(leaves) if (s[0].app_label, s[0].name) in migrations]
    executor.migrate(leaves, plan)


def tables_after(migrations: Iterable[Migration]) -> dict[str, type[Model]]:
    """Each table's model by the table's name, those of many-to-many fields too."""
    state = _graph().make_state(sorted(migrations))
    models = state.apps.get_models(include_auto_created=True)
    return {m._meta.db_table: m for m in models if m._meta.managed and not m._meta.proxy}


@cache
def _graph() -> MigrationGraph:
    graph: MigrationGraph = MigrationLoader(None).graph
    return graph
