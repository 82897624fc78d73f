"""From rounds of runs to medians."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from .scenarios import Metric, Report, Scenario

Rounds = list[dict[str, Report]]
"""In each round, a report for each contender's label."""


@dataclass(frozen=True)
class Spread:
    median: float
    least: float
    most: float

    @staticmethod
    def of(values: list[float]) -> "Spread | None":
        return Spread(median(values), min(values), max(values)) if values else None


@dataclass(frozen=True)
class Row:
    scenario: Scenario
    metric: Metric
    rounds: int
    failures: int
    values: dict[str, Spread | None]
    """By contender. The first is the one that is being judged."""
    ratios: dict[str, Spread | None]
    """The first contender's figure over each other's, taken within each round."""


def summarise(scenario: Scenario, rounds: Rounds) -> Iterator[Row]:
    labels = [contender.label for contender in scenario.contenders if contender.label in rounds[0]]
    failures = sum("error" in report for reports in rounds for report in reports.values())
    for metric in scenario.metrics:
        figures = {label: [metric.of(reports[label]) for reports in rounds] for label in labels}
        values = {label: Spread.of([one for one in figures[label] if one is not None]) for label in labels}
        pairs = {label: zip(figures[labels[0]], figures[label], strict=True) for label in labels[1:]}
        ratios = {
            label: Spread.of([ours / theirs for ours, theirs in pair if ours is not None and theirs])
            for label, pair in pairs.items()
        }
        yield Row(scenario, metric, len(rounds), failures, values, ratios)
