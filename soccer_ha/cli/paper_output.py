"""What the paper's stages print."""

from collections import defaultdict
from itertools import groupby

from soccer_ha.cli.printing import exit_if_failed, print_table, print_wrapped
from soccer_ha.matches.outcomes import GOALS, YELLOW_CARDS
from soccer_ha.matches.periods import LATER, POST, PRE
from soccer_ha.paper.report.printed import printed_table
from soccer_ha.paper.rows import AFTER_CLOSED_DOORS, NO_RESTART
from soccer_ha.paper.simulation.demo_leagues import DEMO_LEAGUES
from soccer_ha.paper.simulation.study import mean_absolute_bias, was_sampled
from soccer_ha.paper.specifications import PUBLISHED, SPECIFICATIONS
from soccer_ha.paper.stages.clean import Cleaned
from soccer_ha.paper.stages.fit import FitResults, Fitted
from soccer_ha.paper.stages.report import Reported
from soccer_ha.paper.stages.run import RunResults
from soccer_ha.paper.stages.scrape import Scraped
from soccer_ha.paper.stages.simulate import Simulated
from soccer_ha.progress import warn
from soccer_ha.render.table import with_interval
from soccer_ha.store.workspace import Workspace
from soccer_ha.text import counted, probability, signed


def print_scraped(workspace: Workspace, scraped: Scraped) -> None:
    rows = [
        (league.name, workspace.raw_matches(league.slug), table["season"].nunique(), f"{len(table):,}")
        for league, table in scraped.tables.items()
    ]
    if rows:
        print_table(("League", "File", "Seasons", "Rows"), rows, label_columns=2)
    if scraped.missing_urls:
        print("\nStill missing. Save these pages into the same folder, and run the command again:")
        print("\n".join(scraped.missing_urls))


def print_cleaned(cleaned: Cleaned) -> None:
    rows = [
        (
            league.name,
            f"{league.restart} to {league.closed_until}" if league.restart else "not known",
            *(f"{(table['period'] == period).sum():,}" for period in (PRE, POST, LATER)),
        )
        for league, table in cleaned.tables.items()
    ]
    print_table(("League", "Closed doors", "Rows before", "During", "Later"), rows, label_columns=2)
    print()
    print_set_aside(cleaned)


def print_set_aside(cleaned: Cleaned) -> None:
    total = sum(len(table) for table in cleaned.tables.values())
    if cleaned.set_aside.empty:
        print(f"All {total:,} rows are used.\n")
        return
    print(f"Of {total:,} rows, these are set aside. {cleaned.set_aside_path} lists each.")
    rows = [
        (
            spec,
            outcome,
            ", ".join(f"{n:,} {why}" for why, n in part["reason"].value_counts().items()),
            f"{total - len(part):,}",
        )
        for (spec, outcome), part in cleaned.set_aside.groupby(["spec", "outcome"], sort=False)
    ]
    print_table(("Specification", "Outcome", "Set aside", "Used"), rows, label_columns=3)
    if cleaned.set_aside["reason"].isin([AFTER_CLOSED_DOORS, NO_RESTART]).any():
        print(f"To use those matches too: soccerha estimate {cleaned.set_aside_path.parent} --split DATE --split DATE")
    print()


def print_beside_printed(results: FitResults) -> None:
    """For fits of the paper's own data: its printed numbers, each beside ours."""
    for outcome, number in ((GOALS, 4), (YELLOW_CARDS, 5)):
        printed = printed_table(number).set_index("league")
        rows = []
        for fit in results.fits:
            if fit.key.spec == PUBLISHED and fit.key.outcome == outcome and fit.key.is_default:
                theirs, ours = printed.loc[fit.key.league.name], fit.contrast
                means = map(signed, (theirs["pre"], ours.pre.mean, theirs["post"], ours.post.mean))
                rows.append((_name(fit), *means, f"{theirs['p_decline']:.3f}", probability(ours.p_decline)))
        if rows:
            print(f"Home advantage in {outcome.label}: the paper's Table {number}, and our published specification")
            print_table(("League", "T printed", "ours", "T′ printed", "ours", "P(decline) printed", "ours"), rows)
            print()


def _name(fit: Fitted) -> str:
    return fit.key.league.name + (" (unchecked)" if fit.missed_gates else "")


def print_fitted(results: FitResults, verbose: bool) -> None:
    """Unless `verbose`, only the last specification, which is the nearest to the one to quote."""
    specs = [spec for spec in SPECIFICATIONS.values() if any(fit.key.spec == spec for fit in results.fits)]
    shown = [fit for fit in results.fits if verbose or fit.key.spec == specs[-1]]
    for variant, fits in groupby(shown, lambda fit: fit.key.variant):
        print(f"Home advantage in {variant} (log scale, with 95% intervals)")
        rows = []
        for fit in fits:
            estimates = map(with_interval, (fit.contrast.pre, fit.contrast.post, fit.contrast.change))
            truth = (
                [signed(DEMO_LEAGUES[fit.key.league].change(fit.key.outcome))] if fit.key.league in DEMO_LEAGUES else []
            )
            rows.append((_name(fit), *estimates, probability(fit.contrast.p_decline), *truth))
        print_table(("League", "T (before)", "T′ (after)", "Change", "P(decline)", "True change")[: len(rows[0])], rows)
        print()
    if any(not fit.key.outcome.more_is_better for fit in results.fits):
        print("In cards, a negative T favours the home side, so a positive change is a decline.\n")
    if len(specs) > 1:
        roles = "; ".join(f"{spec.name} is {spec.role}" for spec in specs)
        print(f"{roles}.{'' if verbose else ' --verbose prints them all.'}\n")
    for fit in results.fits:
        if fit.missed_gates:
            warn(f"{fit.key.league.name} ({fit.key.variant}) missed a gate: {'; '.join(fit.missed_gates)}.")


def exit_if_any_failed(results: FitResults) -> None:
    names = defaultdict(list)
    for key, reason in results.failures.items():
        names[key.variant, reason].append(key.league.name)
    exit_if_failed({f"{', '.join(leagues)} ({variant})": reason for (variant, reason), leagues in names.items()})


def print_simulated(simulated: Simulated) -> None:
    estimates = simulated.estimates
    bias = mean_absolute_bias(estimates)
    print(f"{counted(len(estimates) // len(bias), 'simulated season')}, in {simulated.path}")
    print_table(("Estimator", "Mean absolute bias"), [(name, f"{value:.3f}") for name, value in bias.items()])
    if was_sampled(estimates):
        print(f"The largest Monte Carlo error on T is {estimates['monte_carlo_error'].max():.4f}.")
    print()


def print_reported(reported: Reported, footnote: str = "") -> None:
    """The answer to quote, and then whether the paper reproduced and where its tables and figures are."""
    for sentence in reported.missing:
        warn(sentence)
    for sentence in reported.findings:
        print_wrapped(sentence, hanging=True)
    if reported.headline:
        print(
            f"\nThe change at the restart under the {reported.specification} specification, with 95% intervals. "
            "A fall is negative."
        )
        print_table(reported.headline[0], reported.headline[1:])
        print()
    if reported.verdict:
        print_wrapped(reported.verdict, hanging=True)
    rows = [exhibit.cells(f"{reported.page.parent}/") for exhibit in reported.exhibits]
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    print_table(headings, ([row[heading] for heading in headings] for row in rows), label_columns=len(headings))
    print(f"Open {reported.page}. {footnote}".strip())


def print_run(results: RunResults, verbose: bool) -> None:
    footnote = ""
    if verbose:
        print_set_aside(results.cleaned)
        if results.reported.verdict:
            print_beside_printed(results.fitted)
        print_fitted(results.fitted, verbose)
        print_simulated(results.simulated)
    elif len(results.cleaned.set_aside):
        footnote = f"{results.cleaned.set_aside_path} lists the rows set aside; --verbose prints every fit."
    print_reported(results.reported, footnote)
