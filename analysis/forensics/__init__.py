"""Analyses of long runs: ladders, teams, deaths, programs, the fight and cost."""
