"""Odds, forecasts and recaps, from the rules that resolve real actions. There is no I/O here.

Long work is a generator that yields after each imagined action, so that its caller need not be held up.
"""

from .accounts import PastAction, Recap, recap
from .forecast import MOST_FIGHTS, USUAL_FIGHTS, Forecast, ForecastOptions
from .game import ATTACK, Game, games_of
from .shot import Odds, odds
from .sides import game_on
from .telling import (
    forecast_data,
    forecast_lines,
    harm_lines,
    odds_data,
    odds_lines,
    progress_lines,
    recap_data,
    recap_lines,
)
from .walking import Work, finished

__all__ = [
    "ATTACK",
    "MOST_FIGHTS",
    "USUAL_FIGHTS",
    "Forecast",
    "ForecastOptions",
    "Game",
    "Odds",
    "PastAction",
    "Recap",
    "Work",
    "finished",
    "forecast_data",
    "forecast_lines",
    "game_on",
    "games_of",
    "harm_lines",
    "odds",
    "odds_data",
    "odds_lines",
    "progress_lines",
    "recap",
    "recap_data",
    "recap_lines",
]
