"""The benchmark's results as Markdown."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Row:
    measure: str
    measured: str
    value: float
    must: float
    aim: float | None = None
    higher_is_better: bool = False
    unit: str = "x"
    # A build with audit findings or a missed target meets nothing, however fast it was.
    is_clean: bool = True

    def reaches(self, bound: float) -> bool:
        return self.value >= bound if self.higher_is_better else self.value <= bound

    @property
    def is_met(self) -> bool:
        return self.is_clean and self.reaches(self.must)

    def cells(self) -> list[str]:
        def bound(value: float) -> str:
            return f"{'≥' if self.higher_is_better else '≤'} {value:.4g}{self.unit}"

        if not self.is_met:
            verdict = "**missed**" if self.is_clean else "**missed**: the build was not clean"
        else:
            verdict = "met, and the aim" if self.aim is not None and self.reaches(self.aim) else "met"
        value = f"{self.value:.{2 if self.unit in ('x', ' s', ' min') else 0}f}{self.unit}"
        aim = "" if self.aim is None else bound(self.aim)
        return [self.measure, self.measured, value, bound(self.must), aim, verdict]


def markdown(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, ["---"] * len(header), *rows])


def target_table(rows: list[Row]) -> str:
    return markdown(["Measure", "Measured", "Ratio", "Must reach", "Aim for", "Result"], [row.cells() for row in rows])


def stage_table(report: dict[str, Any]) -> str:
    stages = sorted(report["stages"].items(), key=lambda entry: -entry[1]["busy_ms"])
    total = sum(stage["busy_ms"] for _, stage in stages)
    rows = [
        [name, f"{stage['ran']:,}", f"{stage['busy_ms']:,.0f}", f"{stage['busy_ms'] / total:.0%}"]
        for name, stage in stages
    ]
    return markdown(["Stage of the cold build", "Jobs", "Busy, ms", "Share"], rows)
