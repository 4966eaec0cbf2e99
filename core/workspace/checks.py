"""Store each project's latest quality check."""

from dataclasses import replace
from typing import NamedTuple

from ..evaluation.check import Check
from ..recipe import DEFAULT_STRICTNESS, Recipe
from .project import Project


class StoredCheck(NamedTuple):
    check: Check
    fingerprint: str  # of the examples that it ran on

    def is_of(self, examples_fingerprint: str, recipe: Recipe) -> bool:
        return self.fingerprint == examples_fingerprint and self.check.is_of(recipe)


def stored_check(project: Project, strictness: float = DEFAULT_STRICTNESS) -> StoredCheck | None:
    query = "SELECT result, fingerprint FROM checks WHERE project = ?"
    for result, fingerprint in project.database.read(query, project.id):
        return StoredCheck(replace(Check.from_json(result), strictness=strictness), fingerprint)
    return None


def store_check(project: Project, stored: StoredCheck) -> None:
    row = project.id, stored.fingerprint, stored.check.to_json()
    project.database.write("INSERT OR REPLACE INTO checks VALUES (?, ?, ?)", *row)
