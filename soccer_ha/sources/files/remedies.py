"""Errors that say which further options might let a file be read, so that those can be tried and proposed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from soccer_ha.errors import SoccerhaError
from soccer_ha.sources.files.options import Purpose, ReadOptions


@dataclass(frozen=True)
class Remedy:
    """Options to add to those that the user gave."""

    columns: Mapping[str, str] = field(default_factory=dict)
    date_format: str | None = None
    where: Mapping[str, str] = field(default_factory=dict)
    skip_bad_rows: bool = False

    def __or__(self, other: "Remedy") -> "Remedy":
        return Remedy(
            {**self.columns, **other.columns},
            self.date_format or other.date_format,
            {**self.where, **other.where},
            self.skip_bad_rows or other.skip_bad_rows,
        )

    def applied(self, options: ReadOptions, purpose: Purpose) -> tuple[ReadOptions, Purpose]:
        options = replace(
            options,
            columns={**options.columns, **self.columns},
            date_format=self.date_format or options.date_format,
            skip_bad_rows=self.skip_bad_rows or options.skip_bad_rows,
        )
        return options, replace(purpose, where={**purpose.where, **self.where})

    def arguments(self) -> list[str]:
        """As the command line takes them."""
        pairs = [
            *(("--column", f"{name}={header}") for name, header in self.columns.items()),
            *(("--where", f"{name}={value}") for name, value in self.where.items()),
        ]
        if self.date_format:
            pairs.append(("--date-format", self.date_format))
        arguments = [word for pair in pairs for word in pair]
        return [*arguments, "--skip-bad-rows"] if self.skip_bad_rows else arguments


class Mendable(SoccerhaError):
    """A refusal that comes with remedies, which nobody has tried yet. Several are rival readings of one file."""

    def __init__(self, message: str, remedies: Sequence[Remedy] = (), cause: str = "") -> None:
        super().__init__(message)
        self.remedies = remedies
        self.cause = cause or message
        """The message without its general advice, which a remedy that works makes needless."""


class NotResults(Mendable):
    """A file or sheet in which no matches were found. In a folder it is skipped and named."""
