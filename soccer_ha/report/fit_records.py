"""How the paper's fits were made, and how well they sampled."""

from collections.abc import Iterator

import numpy as np

from soccer_ha.report.estimate_tables import Cell, summary_table
from soccer_ha.report.results import Results
from soccer_ha.report.table import Table


def diagnostics_table(results: Results) -> Table:
    rows: list[dict[str, Cell]] = []
    for spec in results.specs.values():
        for (outcome, covariance), fits in spec.variants.items():
            if checks := [fit.posterior.diagnostics for fit in fits.values()]:
                rows.append(
                    {
                        "Model": spec.spec.variant(outcome, covariance),
                        "Fits": len(checks),
                        "Gates met": sum(not check.missed for check in checks),
                        "Highest R-hat": float(
                            np.max([v for check in checks for r in check.r_hat.values() for v in r])
                        ),
                        "Lowest ESS of the change": round(min(check.ess["change"][0] for check in checks)),
                        "Divergences": sum(check.divergences for check in checks),
                    }
                )
    return summary_table("diagnostics", "The worst diagnostics over the leagues.", rows, 1)


def provenance_lines(results: Results) -> Iterator[str]:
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
