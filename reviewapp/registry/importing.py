"""Taking in a model that was made elsewhere. This loads the model's runtimes."""

from pathlib import Path

from django.db import transaction

from detector.entailment.kinds import load_model, runnable_card
from detector.errors import BadInputError, SetupError
from detector.hearing.adaptation import read_adaptation
from reviewapp.registry.model_files import add_version, storing_model
from reviewapp.registry.models import ModelVersion


def import_model(team_id: int, folder: Path) -> ModelVersion:
    """It is loaded first, since a damaged one would fail every check once it served."""
    try:
        card = runnable_card(folder)
        load_model(folder, card, threads=1)
        read_adaptation(folder, card.encoder)
    except (BadInputError, SetupError):
        raise
    except Exception as error:  # each format's reader has its own
        raise BadInputError(str(folder), "a file of this model is missing or damaged") from error
    with storing_model(folder) as files, transaction.atomic():
        return add_version(team_id, card, files, is_imported=True)
