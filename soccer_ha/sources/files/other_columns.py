"""Name the columns that the match table does not define."""

import re
from collections.abc import Iterator, Mapping

from soccer_ha.sources.files.aliases import OTHER_PAIRS, WIDE, Shape
from soccer_ha.sources.files.headers import ALIASES, extra_name


def name_extras(headers: Mapping[int, str], shape: Shape) -> tuple[dict[str, int], list[str]]:
    """Their positions by name, and each `x` that has a column for either side, named `home_x` and `away_x`."""
    extra: dict[str, int] = {}
    for index, header in sorted(headers.items()):
        name = extra_name(header) or f"unnamed_{index + 1}"
        extra[f"{name}_{index + 1}" if name in extra or name in ALIASES else name] = index
    renamed: dict[str, str] = {}
    stems = []
    for stem, first, second in _pairs(extra, shape):
        new = {first: f"home_{stem}", second: f"away_{stem}"}
        taken = any(name in ALIASES or (name in extra and name != old) for old, name in new.items())
        if not taken and stem not in stems and not renamed.keys() & new.keys():
            renamed |= new
            stems.append(stem)
    return {renamed.get(name, name): index for name, index in extra.items()}, stems


def _pairs(names: Mapping[str, int], shape: Shape) -> Iterator[tuple[str, str, str]]:
    """A quantity, and its columns for the first and the second side."""
    for form in shape.other_pairs.split():
        first, second = form.split(":")
        pattern = re.compile(first.replace("{}", r"([^\W_].+)"))
        for name in names:
            if (found := pattern.fullmatch(name)) and second.format(found[1]) in names:
                yield found[1].rstrip("._"), name, second.format(found[1])
    if shape is WIDE:
        yield from ((stem, *pair) for stem, pair in OTHER_PAIRS.items() if names.keys() >= set(pair))
