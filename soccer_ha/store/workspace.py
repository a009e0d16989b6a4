"""Where each stage's files go."""

from dataclasses import dataclass
from pathlib import Path

from soccer_ha.errors import SoccerhaError

ARCHIVE = "archive"
DEMO = "demo"
FBREF = "fbref"
FOOTBALL_DATA = "football-data"
SOURCES = (ARCHIVE, FBREF, FOOTBALL_DATA)


@dataclass(frozen=True)
class Workspace:
    """A folder that holds `data/` and `outputs/`, seen from one source. Sources never share a file."""

    root: Path = Path()
    source: str = ARCHIVE

    def __post_init__(self) -> None:
        object.__setattr__(self, "root", Path(self.root))
        if self.source not in (*SOURCES, DEMO):
            raise SoccerhaError(f"Unknown source {self.source!r}. Choose from: {', '.join(SOURCES)}.")

    @property
    def raw(self) -> Path:
        return self.root / "data" / "raw" / self.source

    @property
    def clean(self) -> Path:
        return self._for_source(self.root / "data" / "clean")

    @property
    def outputs(self) -> Path:
        return self._for_source(self.root / "outputs")

    @property
    def simulation(self) -> Path:
        """The simulation study reads no matches, so the real sources share it."""
        folder = self.outputs if self.source == DEMO else self.root / "outputs"
        return folder / "simulation" / "estimates.parquet"

    @property
    def leagues_file(self) -> Path:
        return self.root / "leagues.toml"

    @property
    def studies(self) -> Path:
        return self.root / "outputs" / "studies"

    def study(self, name: str) -> Path:
        return self.studies / name

    def raw_matches(self, league: str) -> Path:
        return self.raw / f"{league}.parquet"

    def matches(self, league: str) -> Path:
        return self.clean / f"{league}.parquet"

    def fit(self, spec: str, league: str, stem: str) -> Path:
        return self.outputs / "fits" / spec / league / f"{stem}.nc"

    def command(self, stage: str) -> str:
        """The command that runs `stage` for this source, quoted for a message."""
        if self.source == DEMO:
            return "`soccerha demo`"
        option = "" if self.source == ARCHIVE else f" --source {self.source}"
        return f"`soccerha {stage}{option}`"

    def _for_source(self, folder: Path) -> Path:
        return folder if self.source == ARCHIVE else folder / self.source
