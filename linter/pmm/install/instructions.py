"""Fits our marked block to a CLAUDE.md that is there already."""

from collections.abc import Iterator

from pmm.documents.document import Document
from pmm.documents.references import seen_from
from pmm.memory.budgets import budget_for
from pmm.memory.layout import Role
from pmm.memory.project import Project
from pmm.memory.routes import format_route, routing_tables
from pmm.memory.startup import all_routes, loaded_at_start
from pmm.memory.workspaces import routed_workspaces, workspaces
from pmm.scaffold.answers import slugify


def fitted_lines(
    project: Project, generated: Document, lines: range, notes: list[str]
) -> Iterator[str]:
    """Those `lines` of the generated CLAUDE.md, less what the project has or can't afford."""
    tables = routing_tables(generated)
    rows = {route.line: route for table in tables for route in table.routes}
    theirs = {slugify(route.workspace) for route in all_routes(project)}
    for number in lines:
        line = generated.line(number)
        if line.startswith("@"):
            yield from _import(project, line[1:], notes)
        elif (
            number not in rows or rows[number].is_universal or rows[number].workspace not in theirs
        ):
            yield line
        if tables and number == tables[0].table.end:
            routed = routed_workspaces(project) | {route.workspace for route in rows.values()}
            unrouted = (
                (n, index) for n, index in workspaces(project).items() if n.lower() not in routed
            )
            yield from (format_route(name, name, [index]) for name, index in unrouted)


def _import(project: Project, usual: str, notes: list[str]) -> Iterator[str]:
    path = project.tree.spelling(usual) or usual
    document = project.document(path)
    budget = budget_for(project.config, path, project.files.get(path, Role.NOTE))
    if document and budget and not budget.fits(document):
        notes.append(
            f"{path} is over its budget, so it isn't imported. "
            f"Once it fits, add @{path} to CLAUDE.md."
        )
    elif document is None or document not in project.derive(loaded_at_start):
        yield f"@{seen_from(project.core[Role.INSTRUCTIONS], path)}"
