import shutil
import sys
from argparse import Namespace
from pathlib import Path

from detector.checking.checker import prepare_models
from detector.drafting.models import chosen_model, on_the_hub, runnable_model
from detector.entailment.bert import BERT
from detector.errors import BadInputError, SetupError
from detector.hearing.hub import PARAKEET


def run(arguments: Namespace) -> int:
    if arguments.download_to:
        _gather(arguments.download_to, with_whisper=not arguments.no_whisper)
        return 0
    prepare_models()
    if not arguments.no_whisper:
        try:
            runnable_model(chosen_model())
        except SetupError as error:  # a site that waits for this command can do without drafts
            print(f"Transcripts can be checked, but not drafted: {error}", file=sys.stderr)
    return 0


def _gather(folder: Path, with_whisper: bool) -> None:
    """As published: a GPU and training need that form, and a CPU's is made from it."""
    from detector.entailment.published.speech import WAV2VEC2  # it loads torch

    models = [PARAKEET, BERT, WAV2VEC2]
    if with_whisper and not Path(chosen_model()).expanduser().is_dir():
        models.append(on_the_hub(chosen_model()))
    for model in models:
        print(f"Gathering {model.repository}", file=sys.stderr)
        for name in model.files:
            source, target = model.file(name), folder / model.repository / name
            part = target.with_suffix(".part")  # so that a file that is there is whole
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                Path(shutil.copyfile(source, part)).replace(target)
            except OSError as error:
                raise BadInputError.unreadable(str(folder), error) from error
