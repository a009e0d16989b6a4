"""The paper's main tables and figures, which a report accounts for by name."""

from dataclasses import dataclass

SUBJECTS = {
    "Table 2": "Simulation",
    "Table 4": "Goals",
    "Table 5": "Yellow cards",
    "Figure 1": "Goals, T and T′",
    "Figure 2": "Cards, T and T′",
    "Figure 3": "Team strengths",
    "Figure 4": "Change in goals",
    "Figure 5": "Change in cards",
    "Figure 6": "Goals and cards",
}


@dataclass(frozen=True)
class Exhibit:
    """One of them: where ours is, and how it compares with the printed one."""

    name: str
    """As in the paper, such as "Table 4"."""
    file: str | None
    """Below the report's folder. None if what it needs is not fitted."""
    comparison: str = ""
    """For a table of the paper's own data: the largest difference from the printed one, or why there is none."""
    agrees: bool | None = None
    """None if it was not compared."""

    def cells(self, folder: str = "") -> dict[str, str]:
        """Its row in the list of exhibits, by heading."""
        return {
            "Exhibit": self.name,
            "Shows": SUBJECTS[self.name],
            "File": f"{folder}{self.file}" if self.file else "not made",
            "Largest difference from the printed table": self.comparison,
        }
