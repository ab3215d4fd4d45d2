"""The command line: options in, one library call, a writer out."""

import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from ..model.errors import InputError
from ..model.version import __version__
from . import auditing, caps, changing, data
from .output import tell

_INTERRUPTED = 130


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_InOrder,
    commands=[
        *(auditing.lint, caps.explain, caps.match, caps.predict, caps.forecast, changing.plan),
        *(caps.diagnose, changing.generate, auditing.diff, auditing.report),
        *(data.convert, data.collector, data.fetch, auditing.checks),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="throttlelint")
def commands() -> None:
    """Audit Veeam's traffic rules, and predict the bandwidth of every backup job.

    Inputs are files, folders or -, in any mix. Formats are recognised by content.

    \b
    Example:
      Get-VBRNetworkTrafficRule | Export-Csv rules.csv -NoTypeInformation
      throttlelint lint rules.csv
    """


def run(arguments: Sequence[str]) -> int:
    """The exit code: 0 when done, 1 for findings or a difference, 2 when it could not run."""
    try:
        return int(commands.main(arguments, "throttlelint", standalone_mode=False) or 0)
    except InputError as error:
        place = f"{error.origin}: " if error.origin.file else ""
        tell(f"{place}{error.cause}.", "error")
        if error.remedy:
            tell(error.remedy, "remedy")
    except click.ClickException as error:
        error.show()
    except click.Abort:
        return _INTERRUPTED
    except MemoryError:
        tell("the memory ran out. Split the input, or ask about less of it.", "error")
    except Exception as error:
        if os.environ.get("THROTTLELINT_DEBUG"):
            raise
        tell(
            f"a fault in throttlelint itself: {error!r}. THROTTLELINT_DEBUG=1 shows where.", "error"
        )
    return 2


def main() -> NoReturn:
    # Nearly all that a command builds lives to its end, so looking for garbage is wasted time.
    gc.set_threshold(1_000_000)
    code = run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)
