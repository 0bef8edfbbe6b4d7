"""What a user says about the dashboard. Light enough for `--help` to import."""

from dataclasses import dataclass
from typing import Literal

Reporting = Literal["sample", "corrections"]


@dataclass(frozen=True)
class DashboardSettings:
    """`outcomes` says which calls get one: a fair `sample` (or all), or only `corrections` of wrong ones."""

    window_minutes: int = 60
    outcomes: Reporting = "sample"
