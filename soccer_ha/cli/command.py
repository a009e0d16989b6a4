"""What every command does with its arguments, beyond what typer does."""

from collections import Counter
from typing import Any

from soccer_ha.cli.help import GroupedHelp
from soccer_ha.errors import SoccerhaError
from soccer_ha.invocation import command_line, invoked


class Command(GroupedHelp):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Typer would keep the last of an option that is given twice, and say nothing."""
        names = ctx.command_path.removeprefix(ctx.find_root().command_path).split()
        ctx.meta["invocation"] = command_line(["soccerha", *names, *args])
        *_, given = self.make_parser(ctx).parse_args(args=list(args))
        for option, count in Counter(given).items():
            if count > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                raise SoccerhaError(f"{option.opts[0]} is given {count} times, and takes one value. Keep one.")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with invoked(ctx.meta["invocation"]):
            return super().invoke(ctx)
