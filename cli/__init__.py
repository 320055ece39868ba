"""The command line. Each sub-command is a module with `add_parser(subparsers)`."""

import argparse
import os
import sys
import traceback
from collections.abc import Sequence

from ..core.batch import explain

INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit status and never exits, since that would close Blender."""
    try:
        args = _parser().parse_args(argv)
        return int(args.run(args))
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 2
    except KeyboardInterrupt:
        print("furnisher: interrupted; --resume goes on from here", file=sys.stderr)
        return INTERRUPTED
    except Exception as error:
        if os.environ.get("FURNISHER_DEBUG"):
            traceback.print_exc()
        print(f"furnisher: error: {explain(error)}", file=sys.stderr)
        return 2


def _parser() -> argparse.ArgumentParser:
    from . import clip, dataset, evaluate, furnish, train

    parser = argparse.ArgumentParser(
        prog="furnisher",
        description="Furnishes rooms with a diffusion model.",
        epilog="Exit status: 0 when all rooms were furnished, 1 when some failed, 2 for a wrong call or input.",
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in (furnish, dataset, train, evaluate, clip):
        command.add_parser(subparsers)
    return parser
