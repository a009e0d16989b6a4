"""A self-contained HTML page. All text is escaped by the template, and only its own script may run."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from soccer_ha.render.style import Chart
from soccer_ha.render.table import Table


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Folded:
    """Shown on request, and always in print."""

    summary: str
    blocks: Sequence["Block"]
    open: bool = False


@dataclass(frozen=True)
class Picture:
    """A figure that is already drawn."""

    title: str
    caption: str
    png: bytes


Block = str | Bullets | Table | Chart | Picture | Folded


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    open: bool = False


@dataclass(frozen=True)
class Opening:
    """The answer: at most three sentences, and the one chart that shows them."""

    sentences: Sequence[str]
    chart: Chart | None


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    sections: Sequence[Section]
    """Folded away below the opening."""
    banner: str = ""
    opening: Opening | None = None
    lead: Sequence[Block] = ()
    """Shown above even the opening."""


@dataclass(frozen=True)
class Report:
    folders: Mapping[str, Sequence[Table | Chart]]
    """What is written as files of its own, by subfolder."""
    page: Page


def render_page(page: Page, images: Mapping[Chart, bytes]) -> bytes:
    """`images` holds each chart's PNG."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("soccer_ha.render", "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["png"] = lambda item: base64.b64encode(
        item.png if isinstance(item, Picture) else images[item]
    ).decode()
    sections = [section for section in page.sections if section.blocks]
    sorting = environment.get_template("sorting.js").render()
    sorting_hash = base64.b64encode(hashlib.sha256(sorting.encode()).digest()).decode()
    template = environment.get_template("page.html")
    return template.render(page=page, sections=sections, sorting=sorting, sorting_hash=sorting_hash).encode()
