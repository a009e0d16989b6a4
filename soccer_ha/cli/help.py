"""`--help`, with the options in groups and an example at the end."""

from typing import Any

from typer.core import TyperCommand

OTHERS = "Options"
GROUPS = {
    "The question": "split period-name period-column baseline trend event by team covariate outcome unit better change "
    "home away next fixtures new-team season whole",
    "Which matches": "league since until where keep-outliers",
    OTHERS: "",
    "The model": "likelihood strength random-hosts prior compare",
    "Reading files": "column ignore-column rename league-name season-start date-format encoding host skip-bad-rows",
    "Output": "out overwrite json csv verbose check",
    "Computing": "quick stan chains draws paper-settings simulations seed workers scheduler",
}
EXAMPLES = {
    "estimate": "results/ --trend --event covid",
    "power": "results.csv --split 2020-03-12 --change -0.2",
    "predict": "outputs/estimates/NAME --home Arsenal --away Chelsea",
    "backtest": "results/ --since 2023-07-01",
    "import": "results/ --out matches.parquet",
    "scrape": "--source football-data --league english-premier-league --season 2018-19..2023-24",
    "clean": "--source football-data",
    "fit": "--league german-bundesliga --spec revised",
    "simulate": "--seasons 20",
    "report": "--source football-data",
    "run": "--league german-bundesliga",
    "demo": "--verbose",
}
FEW_OPTIONS = 8


class GroupedHelp(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        parameters = self.get_params(ctx)
        sections: dict[str, list[tuple[str, str]]] = {name: [] for name in ("Arguments", *GROUPS)}
        for parameter in parameters:
            group = _group_of(parameter.opts[0]) if len(parameters) > FEW_OPTIONS else OTHERS
            if record := parameter.get_help_record(ctx):
                sections["Arguments" if parameter.param_type_name == "argument" else group].append(record)
        for name, records in sections.items():
            if records:
                with formatter.section(name):
                    formatter.write_dl(records)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        formatter.write(f"\nExample:\n  {ctx.command_path} {EXAMPLES.get(self.name or '', '')}".rstrip() + "\n")


def _group_of(option: str) -> str:
    if option == "--help":
        return "Output"
    return next((group for group, names in GROUPS.items() if option.removeprefix("--") in names.split()), OTHERS)
