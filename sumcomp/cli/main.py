"""The `sumcomp` command: results to stdout, one line for each notice or error to stderr."""

import io
import logging
import os
import sys
from collections.abc import Sequence

from sumcomp.cli.arguments import build_parser
from sumcomp.errors import SumcompError

INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports SIGINT and SIGPIPE


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    parser = build_parser()
    words = sys.argv[1:] if argv is None else argv
    arguments = parser.parse_args(words or ["--help"])
    notices = logging.StreamHandler()
    notices.setFormatter(logging.Formatter("sumcomp: %(message)s"))
    notices.addFilter(logging.Filter("sumcomp"))  # the file readers' libraries log their own doubts
    logging.getLogger().addHandler(notices)
    try:
        from sumcomp.cli.commands import COMMANDS

        status = COMMANDS[arguments.command](arguments)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(
            os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno()
        )  # or the last flush fails too
        return PIPE_CLOSED
    except (SumcompError, OSError) as error:
        print("sumcomp: error:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 1
    finally:
        logging.getLogger().removeHandler(notices)
