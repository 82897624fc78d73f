"""The results as Markdown."""

from itertools import groupby

from .scenarios import Target
from .summary import Row, Spread


def figure(value: float | None) -> str:
    if value is None:
        return "none"
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:.3g}"


def ranged(spread: Spread | None) -> str:
    if spread is None:
        return ""
    least, most = figure(spread.least), figure(spread.most)
    return figure(spread.median) + (f" ({least} to {most})" if least != most else "")


def verdict(row: Row, target: Target) -> str:
    spread = row.ratios.get(target.versus) if target.versus else next(iter(row.values.values()))
    aim = f"{'at least' if row.metric.more_is_better else 'at most'} {figure(target.bound)}"
    aim += f" times {target.versus}" if target.versus else ""
    if spread is None:
        return f"{aim}: not measured"
    holds = spread.median >= target.bound if row.metric.more_is_better else spread.median <= target.bound
    return f"{aim}: {'met' if holds else '**missed**'}"


def render(rows: list[Row], setting: str, judge: bool) -> str:
    lines = [setting, "", "Each figure is a median over the rounds. Ratios are taken within a round."]
    for scenario, group in groupby(rows, lambda row: row.scenario):
        own = list(group)
        first = own[0]
        subject = next(iter(first.values))
        has_targets = judge and any(row.metric.targets for row in own)
        heads = ["", *first.values, *(f"{subject} / {label}" for label in first.ratios)]
        heads += ["Target"] * has_targets
        runs = f"Rounds: {first.rounds}." + (
            f" Runs that failed: {first.failures}." if first.failures else ""
        )
        lines += ["", f"### {scenario.title}", "", runs, "", line(heads), line(["---"] * len(heads))]
        for row in own:
            cells = [
                row.metric.label,
                *(figure(value.median) if value else "" for value in row.values.values()),
            ]
            cells += map(ranged, row.ratios.values())
            cells += ["; ".join(verdict(row, target) for target in row.metric.targets)] * has_targets
            lines.append(line(cells))
    return "\n".join(lines) + "\n"


def line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"
