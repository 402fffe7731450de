"""The `earmark` command. It imports Django only for the commands that use the database."""

import argparse
import gc
import os
import sys

SITE_COMMANDS = {
    "serve": "run the whole site on this machine: web server, workers and database",
    "ingest": "take in recordings and transcripts from a folder or a manifest",
    "user": "manage accounts and their API tokens",
    "umls": "import a licensed UMLS into the site's lexicon, or remove it",
    "recount": "work out the dashboard's facts again",
    "retrain": "train a model on the team's reviews, and serve it if it is better",
    "adapt": "tune the acoustic model on the team's audio, and serve it if it is better",
    "model": "list, add, promote, roll back or delete a team's models",
    "labels": "export the labels with their audio",
    "doctor": "look for set-up faults, missing files and orphans",
    "backup": "write the whole site to one archive",
    "restore": "fill an empty site from such an archive",
    "keygen": "make a key that encrypts backups",
    "migrate": "create or upgrade the database",
    "web": "run the web server alone",
    "worker": "run one background worker alone",
    "scheduler": "run the periodic work alone, such as retention",
}


def main(argv: list[str] | None = None) -> int:
    # Imports and results are many small objects: collecting often would take a fifth of the time.
    gc.set_threshold(50_000)
    argv = sys.argv[1:] if argv is None else argv
    if argv and argv[0] in SITE_COMMANDS:
        return run_django_command(["earmark", *argv])
    return _run_detector_command(argv)


def run_django_command(argv: list[str]) -> int:
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    os.umask(0o077)  # whatever a site writes may hold patient data
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or NumPy would take cores beyond --threads
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # or torch would spin on busy cores
    os.environ["DJANGO_SETTINGS_MODULE"] = "reviewapp.settings"
    try:
        django.setup()
        execute_from_command_line(argv)
    except ImproperlyConfigured as error:
        return _refuse(str(error))
    except OperationalError as error:
        return _refuse(f"the database cannot be used: {str(error).splitlines()[0]}")
    except KeyboardInterrupt:
        return 130
    return 0


def _refuse(cause: str) -> int:
    print(f"earmark: {cause}", file=sys.stderr)
    return 2


def _run_detector_command(argv: list[str]) -> int:
    import detector.commands.main as detector_commands

    parser = argparse.ArgumentParser(
        prog="earmark",
        description="Check clinical transcripts against their audio.",
        epilog="`earmark COMMAND --help` describes a command.",
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in (detector_commands.COMMANDS | SITE_COMMANDS).items():
        commands.add_parser(name, help=summary)
    parser.parse_args(argv[:1])  # answers --help and unknown commands with the whole list
    return detector_commands.main(argv, "earmark")
