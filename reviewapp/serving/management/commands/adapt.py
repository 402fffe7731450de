from django.core.management import CommandParser

from detector.entailment.card import ADAPTED
from reviewapp.serving.management.commands import retrain


class Command(retrain.Command):
    help = "Tune the acoustic model on the team's audio, and serve it if it passes the gate."

    def add_model_option(self, parser: CommandParser) -> None:
        parser.set_defaults(model=ADAPTED)
