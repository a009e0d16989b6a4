"""Nevo & Ritov: how the first goal of a match changes the home team's chance of scoring the next."""

from soccer_ha.studies.goal_timing.study import GoalTimingStudy, goal_timing_study

__all__ = ["GoalTimingStudy", "goal_timing_study"]
