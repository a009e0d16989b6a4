"""Names for NumPy arrays. Its stubs misjudge some dtypes, such as a weighted bincount's, so these inform the reader."""

from typing import Any

from numpy.typing import NDArray

Floats = NDArray[Any]
Ints = NDArray[Any]
