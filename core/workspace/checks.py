"""Each project's latest quality check."""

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
    with project.database.reading() as connection:
        query = "SELECT result, fingerprint FROM checks WHERE project = ?"
        row = connection.execute(query, [project.id]).fetchone()
    return (
        StoredCheck(replace(Check.from_json(row[0]), strictness=strictness), row[1])
        if row
        else None
    )


def store_check(project: Project, stored: StoredCheck) -> None:
    with project.database.writing() as connection:
        row = [project.id, stored.fingerprint, stored.check.to_json()]
        connection.execute("INSERT OR REPLACE INTO checks VALUES (?, ?, ?)", row)
