"""Check the figures that a study's page quotes."""

import re

from conftest import PROJECT

NUMBER = r"(−?\d+(?:,\d{3})*(?:\.\d+)?)"
LEVELS = ("95%", "5%")


class Results:
    """The section "Results" of a page. Each figure in it must be claimed by a call of `quotes`."""

    def __init__(self, page):
        text = (PROJECT / "docs" / "studies" / f"{page}.md").read_text("utf-8")
        self.unchecked = " ".join(text.split("\n## Results\n")[1].split("\n## ")[0].split())

    def quotes(self, template, *values, error=0.0):
        """Each `{}` is a value, rounded as the page has it. `error` allows for sampling."""
        found = re.search(NUMBER.join(map(re.escape, template.split("{}"))), self.unchecked)
        assert found, f"The page lacks: {template}"
        for shown, value in zip(found.groups(), values, strict=True):
            rounding = 0.5 * 10 ** -len(shown.partition(".")[2])
            gap = abs(float(shown.replace("−", "-").replace(",", "")) - value)
            assert gap <= rounding + error + 1e-9, f"{found[0]}: {shown} is now {value}"
        self.unchecked = f"{self.unchecked[: found.start()]} {self.unchecked[found.end() :]}"

    def assert_all_checked(self):
        figures = re.findall(r"\d+[.,]\d+%?|\d+%|\d+ of \d+", self.unchecked)
        assert not [figure for figure in figures if figure not in LEVELS]
