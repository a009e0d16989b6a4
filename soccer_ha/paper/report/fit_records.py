"""How the paper's fits were made, and how well they sampled."""

from collections.abc import Iterator

import numpy as np

from soccer_ha.estimate.report.exhibits import table_of
from soccer_ha.paper.archive import BASE
from soccer_ha.paper.report.results import Results
from soccer_ha.paper.report.spec_outputs import source_name
from soccer_ha.render.table import Table
from soccer_ha.store.workspace import ARCHIVE

PAPER = (
    "Benz & Lopez (2021), “Estimating the change in soccer's home advantage during the Covid-19 pandemic using "
    "bivariate Poisson regression”. Tables and figures are numbered as there."
)


def diagnostics_table(results: Results) -> Table:
    rows = []
    for spec in results.specs.values():
        for (outcome, covariance), fits in spec.variants.items():
            if checks := [fit.posterior.diagnostics for fit in fits.values()]:
                rows.append(
                    {
                        "model": spec.spec.variant(outcome, covariance),
                        "fits": len(checks),
                        "gates_met": sum(not check.missed for check in checks),
                        "highest_r_hat": float(
                            np.max([v for check in checks for r in check.r_hat.values() for v in r])
                        ),
                        "lowest_ess_of_the_change": round(min(check.ess["change"][0] for check in checks)),
                        "divergences": sum(check.divergences for check in checks),
                    }
                )
    caption = (
        "The sampler's worst diagnostics over the leagues, and its divergences in all. A fit meets its gates if its "
        "chains agree (R-hat near 1), its effective sample sizes (ESS) are large enough, and hardly any draws diverge. "
        "λ3 is the rate that the two sides share."
    )
    return table_of("diagnostics", caption, rows, headings={"highest_r_hat": "Highest R-hat"})


def provenance_lines(results: Results) -> Iterator[str]:
    yield f"The paper: {PAPER}"
    pinned = (
        ", in the GitHub repository {}/{} at commit {:.12}".format(*BASE.split("/"))
        if results.source == ARCHIVE
        else ""
    )
    yield f"Source: {source_name(results.source)}{pinned}."
    fits = [fit for spec in results.specs.values() for variant in spec.variants.values() for fit in variant.values()]
    if fits:
        days = sorted({fit.provenance.created[:10] for fit in fits})
        yield f"Fitted on {' to '.join(dict.fromkeys((days[0], days[-1])))}."
        yield f"Sampler settings: {'; '.join(sorted({fit.sampler_settings for fit in fits}))}."
        yield (
            "Tools: "
            + ", ".join(sorted({f"{name} {v}" for fit in fits for name, v in fit.provenance.tools.items()}))
            + "."
        )
        yield "Each stored fit records the hashes of its inputs, its settings and its priors."
