"""Locate the shipped files, in a checkout and in an installed package alike."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ASSETS = ROOT / "assets"
