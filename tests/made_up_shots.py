"""Shots from a known model."""

import json
from itertools import permutations

import numpy as np
import pandas as pd
from scipy.special import expit

from soccer_ha.studies.shot_model import TERMS, with_features

TRUTH = pd.Series([-1.0, -0.1, 0.03, 0.9, 2.0, -1.1], TERMS)
TEAMS = ("Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "=Oak & <Co>")


def made_up_shots(years=(2018, 2019), home_shots=lambda day: 14, seed=1):
    """Double round robins with a match every four days, and goals from the coefficients TRUTH."""
    rng = np.random.default_rng(seed)
    sides = []
    for year in years:
        for number, (home, away) in enumerate(rng.permutation(list(permutations(TEAMS, 2)))):
            day = pd.Timestamp(year, 8, 15) + pd.Timedelta(days=4 * number)
            for side, team, other, rate in (("home", home, away, home_shots(day)), ("away", away, home, 14)):
                attack, leakiness = 0.1 * (3.5 - TEAMS.index(team)), 0.25 * (-1) ** TEAMS.index(other)
                count = rng.poisson(rate * np.exp(attack + leakiness))
                sides += [(f"{year}-{year + 1}", day, home, away, side)] * count
    shots = pd.DataFrame(sides, columns=["season", "date", "home", "away", "side"])
    n = len(shots)
    shots = shots.assign(
        x=rng.uniform(0.72, 0.96, n).round(3),
        y=rng.uniform(0.3, 0.7, n).round(3),
        situation=rng.choice(["open play", "free kick", "penalty"], n, p=[0.85, 0.1, 0.05]),
        body_part=rng.choice(["foot", "header"], n, p=[0.8, 0.2]),
        result="",
    )
    goal = rng.random(n) < expit(with_features(shots).assign(intercept=1)[list(TERMS)] @ TRUTH)
    goals = {
        f"{side}_goals": (goal & (shots["side"] == side)).groupby(shots["date"]).transform("sum")
        for side in ("home", "away")
    }
    return shots.assign(result=np.where(goal, "goal", "no goal"), **goals)


def write_as_statsbomb(shots, folder):
    """One season, in the layout of the open data."""
    files, matches = {}, []
    for number, (day, rows) in enumerate(shots.groupby("date"), 1):
        match = rows.iloc[0]
        listed = {"match_id": number, "match_date": f"{day:%Y-%m-%d}", "season": {"season_name": match["season"]}}
        listed["competition"] = {"country_name": "Arvonia", "competition_name": "Wood League"}
        for side in ("home", "away"):
            listed[f"{side}_team"] = {f"{side}_team_id": TEAMS.index(match[side]), f"{side}_team_name": match[side]}
            listed[f"{side}_score"] = int(match[f"{side}_goals"])
        matches.append(listed)
        files[f"events/{number}.json"] = [_statsbomb_shot(shot) for _, shot in rows.iterrows()]
    for name, content in (files | {"matches/2/27.json": matches}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(content))


def _statsbomb_shot(shot):
    team = {"id": TEAMS.index(shot[shot["side"]]), "name": shot[shot["side"]]}
    words = {
        "outcome": "Goal" if shot["result"] == "goal" else "Saved",
        "type": shot["situation"].title(),
        "body_part": "Head" if shot["body_part"] == "header" else "Left Foot",
    }
    event = {"period": 2, "minute": 60, "type": {"name": "Shot"}, "possession_team": team, "team": team}
    details = {key: {"name": word} for key, word in words.items()}
    return event | {"player": {"name": "P"}, "location": [120 * shot["x"], 80 * shot["y"]], "shot": details}
