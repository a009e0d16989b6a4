"""The goals model in NumPyro, vectorised over matches."""

import jax
import numpy as np
import numpyro
import numpyro.distributions as dist

from soccer_ha.arrays import Floats
from soccer_ha.model.design import Design


def sample_home_advantage(design: Design, chains: int, warmup: int, draws: int) -> Floats:
    """With the axes chain, draw and period. NumPyro's defaults apply, single precision included."""

    def model() -> None:
        intercept = numpyro.sample("intercept", dist.Normal(0, 5).expand([len(design.seasons)]))
        advantage = numpyro.sample("home_advantage", dist.Normal(0, 5).expand([2]))
        sigma = numpyro.sample("sigma", dist.InverseGamma(1, 1).expand([2]))
        attack = numpyro.sample("attack", dist.Normal(0, sigma[0]).expand([design.n_teams]))
        defence = numpyro.sample("defence", dist.Normal(0, sigma[1]).expand([design.n_teams]))
        first = intercept[design.season] + advantage[design.period] + attack[design.home] + defence[design.away]
        second = intercept[design.season] + attack[design.away] + defence[design.home]
        numpyro.sample("home", dist.Poisson(jax.numpy.exp(first)), obs=design.home_value.astype(int))
        numpyro.sample("away", dist.Poisson(jax.numpy.exp(second)), obs=design.away_value.astype(int))

    options = {"num_chains": chains, "num_warmup": warmup, "num_samples": draws}
    mcmc = numpyro.infer.MCMC(numpyro.infer.NUTS(model), chain_method="sequential", progress_bar=False, **options)
    mcmc.run(jax.random.key(1))
    return np.asarray(mcmc.get_samples(group_by_chain=True)["home_advantage"], float)
