"""Everything that the paper's report is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from soccer_ha.inference.fit import Fit
from soccer_ha.matches.leagues import League
from soccer_ha.matches.outcomes import PAPER_OUTCOMES, Outcome
from soccer_ha.paper.contrast import Contrast
from soccer_ha.paper.specifications import Specification, default_covariance
from soccer_ha.store.artefacts import Provenance


@dataclass(frozen=True, eq=False)
class LeagueFit:
    posterior: Fit
    contrast: Contrast
    provenance: Provenance

    @property
    def sampler_settings(self) -> str:
        chosen = {name: self.provenance.settings[name] for name in ("seed", "chains", "draws", "paper_settings")}
        return ", ".join(
            f"{name.replace('_', ' ')} {value}" for name, value in chosen.items() if value or name == "seed"
        )


@dataclass(frozen=True, eq=False)
class SpecResults:
    spec: Specification
    matches: Mapping[Outcome, Mapping[League, pd.DataFrame]]
    variants: Mapping[tuple[Outcome, bool], Mapping[League, LeagueFit]]
    """Up-to-date fits, by outcome and by whether λ3 > 0."""

    def fits(self, outcome: Outcome) -> Mapping[League, LeagueFit]:
        """The variant that the paper reports."""
        return self.variants[outcome, default_covariance(outcome)]


@dataclass(frozen=True)
class StudySummary:
    name: str
    title: str
    findings: Sequence[str]
    png: bytes


@dataclass(frozen=True, eq=False)
class Results:
    source: str
    leagues: tuple[League, ...]
    specs: Mapping[str, SpecResults]
    simulation: pd.DataFrame | None
    missing: tuple[str, ...]
    """One sentence for each thing left out, with the command that supplies it."""
    studies: Sequence[StudySummary] = ()

    @property
    def quoted(self) -> SpecResults:
        """The specification that the findings come from: the revised one, or else the nearest that is fitted."""
        preferred = list(self.specs.values())[::-1]
        return next((spec for spec in preferred if any(map(spec.fits, PAPER_OUTCOMES.values()))), preferred[0])

    @property
    def cautions(self) -> list[str]:
        """Fits that missed a gate, and fits from runs with different settings."""
        cautions, settings = [], set()
        for spec in self.specs.values():
            for (outcome, covariance), fits in spec.variants.items():
                settings |= {fit.sampler_settings for fit in fits.values()}
                if unchecked := [league.name for league, fit in fits.items() if fit.posterior.diagnostics.missed]:
                    variant = spec.spec.variant(outcome, covariance)
                    cautions.append(f"Unchecked, as a diagnostic gate was missed ({variant}): {', '.join(unchecked)}.")
        if len(settings) > 1:
            cautions.append(f"The fits come from runs with different settings: {'; '.join(sorted(settings))}.")
        return cautions
