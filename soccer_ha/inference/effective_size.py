"""The bulk effective sample size of many variables at once. ArviZ gives the same, but one variable at a time."""

import numpy as np
from scipy import fft
from scipy.special import ndtri

from soccer_ha.arrays import Floats


def bulk_ess(draws: Floats) -> Floats:
    """As in Vehtari et al. (2021), from the axes chain, draw and element. Ties are broken, not averaged."""
    half = draws.shape[1] // 2
    chains = np.concatenate([draws[:, :half], draws[:, -half:]]).transpose(2, 0, 1)
    total = chains.shape[1] * half
    scores = np.empty((len(chains), total))
    normal_scores = ndtri((np.arange(1, total + 1) - 3 / 8) / (total + 1 / 4))
    np.put_along_axis(scores, chains.reshape(scores.shape).argsort(axis=1), normal_scores, axis=1)

    correlation = _autocorrelation(scores.reshape(chains.shape))
    # Geyer's rule: sum pairs of lags while they are positive, and never let them grow.
    last = 2 * ((half - 2) // 2)
    pairs = correlation[:, 0:last:2] + correlation[:, 1:last:2]
    is_counted = np.logical_and.accumulate(pairs > 0, axis=1)
    summed = np.sum(np.minimum.accumulate(pairs, axis=1), axis=1, where=is_counted)
    next_lag = correlation[np.arange(len(pairs)), 2 * is_counted.sum(axis=1)]
    return np.asarray(total / np.maximum(2 * summed - 1 + next_lag.clip(0), 1 / np.log10(total)))


def _autocorrelation(chains: Floats) -> Floats:
    """Over all chains together, from the axes element, chain and draw."""
    length, means = chains.shape[2], chains.mean(axis=2, keepdims=True)
    padded = fft.next_fast_len(2 * length, real=True)
    power = np.mean(np.abs(fft.rfft(chains - means, padded)) ** 2, axis=1)
    covariance = fft.irfft(power, padded)[:, :length] / length
    within = covariance[:, :1] * length / (length - 1)
    correlation = 1 - (within - covariance) / (covariance[:, :1] + means.var(axis=1, ddof=1))
    correlation[:, 0] = 1
    return np.asarray(correlation)
