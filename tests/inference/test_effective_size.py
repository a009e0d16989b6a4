import numpy as np
import pytest
from scipy.signal import lfilter

from soccer_ha.inference import arviz_bridge, effective_size


@pytest.mark.parametrize("length", [301, 1000])
def test_many_sizes_at_once_are_those_of_arviz(length):
    noise = np.random.default_rng(0).standard_normal((4, length))
    draws = np.stack([np.exp(lfilter([1], [1, -memory], noise)) for memory in (-0.7, -0.3, 0, 0.5, 0.9)], axis=2)
    assert effective_size.bulk_ess(draws) == pytest.approx(arviz_bridge.bulk_ess(draws), rel=0.01)
