"""What is fitted: a family, and the terms of the two sides' linear predictors."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from soccer_ha.errors import SoccerhaError
from soccer_ha.model.families.base import Family
from soccer_ha.model.priors import Normal
from soccer_ha.model.terms.base import Term
from soccer_ha.model.terms.home import HomeAdvantage

Kind = TypeVar("Kind", bound=Term)


@dataclass(frozen=True)
class Model:
    family: Family
    terms: tuple[Term, ...]
    dispersion: float = 1.0
    """How many times the family's variance the sides' difference has. The log likelihood is divided by it."""
    users_priors: tuple[str, ...] = ()
    """The variables whose priors a user replaced."""

    def __post_init__(self) -> None:
        if sum(isinstance(term, HomeAdvantage) for term in self.terms) != 1:
            raise ValueError("A model has one HomeAdvantage term.")
        if not self.dispersion > 0:
            raise ValueError("A model's dispersion is positive.")

    def find(self, kind: type[Kind]) -> Kind | None:
        return next((term for term in self.terms if isinstance(term, kind)), None)

    def term(self, kind: type[Kind]) -> Kind:
        """Its term of a kind that it is known to have."""
        return next(term for term in self.terms if isinstance(term, kind))

    @property
    def periods(self) -> tuple[str, ...]:
        return self.term(HomeAdvantage).periods

    def with_priors(self, priors: Mapping[str, Normal | tuple[Normal, ...]]) -> Self:
        """With some normal priors replaced, by their variables' names."""
        own = [parameter.variable for parameter in self.family.parameters if isinstance(parameter.prior, Normal)]
        known = [name for term in self.terms for name in term.normal_priors()] + own
        if unknown := sorted(priors.keys() - known):
            raise SoccerhaError(f"This model has no normal prior {unknown[0]!r}. Choose from: {', '.join(known)}.")
        terms = []
        for term in self.terms:
            fields: dict[str, Any] = {
                field: priors[name] for name, field in term.normal_priors().items() if name in priors
            }
            terms.append(replace(term, **fields))
        of_family = {name: prior for name, prior in priors.items() if name in own and isinstance(prior, Normal)}
        return replace(self, family=self.family.with_priors(**of_family), terms=tuple(terms))
