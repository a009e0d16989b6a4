"""The goals model in NumPyro, vectorised over matches."""

import jax
import numpy as np
import numpyro
import numpyro.distributions as dist

from soccer_ha.arrays import Floats
from soccer_ha.model.design import Design
from soccer_ha.model.terms.base import positions


def sample_home_advantage(design: Design, chains: int, warmup: int, draws: int) -> Floats:
    """With the axes chain, draw and period. NumPyro's defaults apply, single precision included."""
    (home, away), period = design.teams.playing(design.rows), positions(design.model.periods, design.rows["period"])
    season = design.teams.season[home]

    def model() -> None:
        intercept = numpyro.sample("intercept", dist.Normal(0, 5).expand([len(design.teams.seasons)]))
        advantage = numpyro.sample("home_advantage", dist.Normal(0, 5).expand([2]))
        sigma = numpyro.sample("sigma", dist.InverseGamma(1, 1).expand([2]))
        attack = numpyro.sample("attack", dist.Normal(0, sigma[0]).expand([len(design.teams)]))
        defence = numpyro.sample("defence", dist.Normal(0, sigma[1]).expand([len(design.teams)]))
        first = intercept[season] + advantage[period] + attack[home] + defence[away]
        second = intercept[season] + attack[away] + defence[home]
        numpyro.sample("home", dist.Poisson(jax.numpy.exp(first)), obs=design.values[0].astype(int))
        numpyro.sample("away", dist.Poisson(jax.numpy.exp(second)), obs=design.values[1].astype(int))

    options = {"num_chains": chains, "num_warmup": warmup, "num_samples": draws}
    mcmc = numpyro.infer.MCMC(numpyro.infer.NUTS(model), chain_method="sequential", progress_bar=False, **options)
    mcmc.run(jax.random.key(1))
    return np.asarray(mcmc.get_samples(group_by_chain=True)["home_advantage"], float)
