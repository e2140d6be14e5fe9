"""Our marked block in CLAUDE.md and AGENTS.md."""

from collections.abc import Iterable, Iterator

from pmm.analysis.budgets import budget_for
from pmm.analysis.startup import all_routes, loaded_at_start
from pmm.analysis.workspaces import routed_workspaces, workspaces
from pmm.edit.editable import editable, refuse_open_fence
from pmm.formats.layout import Role
from pmm.formats.routes import format_route, routing_tables
from pmm.install.outcome import KEPT_EDITED, Outcome
from pmm.markdown.document import Document, Splice
from pmm.markdown.references import seen_from
from pmm.project.project import Project
from pmm.scaffold.answers import slugify
from pmm.scaffold.manifest import BEGIN, END, fingerprint, marked_block, protocol_lines, protocols


def add_instructions(project: Project, generated: str, notes: list[str]) -> Outcome:
    path, ours = project.core[Role.INSTRUCTIONS], Document("CLAUDE.md", generated)
    if project.tree.exists(path):
        return _extend(project, path, _fitted_lines(project, ours, marked_block(ours) or (), notes))
    text = "\n".join(_fitted_lines(project, ours, range(1, len(ours.lines) + 1), notes)) + "\n"
    # Claude Code stops reading AGENTS.md once there is a CLAUDE.md.
    agents = project.tree.spelling("AGENTS.md")
    project.write(path, text.replace(BEGIN, f"@{agents}\n\n{BEGIN}") if agents else text)
    return {path: "created"}


def add_pointer(project: Project, generated: str) -> Outcome:
    """Leads other agents from AGENTS.md to the protocols."""
    text = generated.replace("(CLAUDE.md)", f"({project.core[Role.INSTRUCTIONS]})")
    if not project.tree.spelling("AGENTS.md"):
        project.write("AGENTS.md", text)
        return {"AGENTS.md": "created"}
    path = _separate_agents_file(project)
    return _extend(project, path, text[text.rindex(BEGIN) :].splitlines()) if path else {}


def remove_pointer(project: Project) -> Outcome:
    agents = project.document(_separate_agents_file(project) or "")
    block = marked_block(agents) if agents else None
    if not agents or not block or len(block) != 3:  # any longer, and the user has added to it
        return {}
    project.splice(agents, Splice(block[0], len(block)))
    return {agents.path: "pointer removed"}


def _separate_agents_file(project: Project) -> str | None:
    """AGENTS.md, unless it and CLAUDE.md are one file."""
    tree, path = project.tree, project.tree.spelling("AGENTS.md")
    return (
        path if path and tree.target(path) != tree.target(project.core[Role.INSTRUCTIONS]) else None
    )


def _extend(project: Project, path: str, block: Iterable[str]) -> Outcome:
    theirs = editable(project, path)
    if marked_block(theirs):
        return {path: "kept"}
    add_block(project, theirs, "\n".join(block))
    return {path: "extended" if theirs.text else "created"}


def _fitted_lines(
    project: Project, generated: Document, lines: Iterable[int], notes: list[str]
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


def update_protocols(project: Project, recorded: str, wanted: str, outcome: Outcome) -> str:
    """Returns the fingerprint to record. With nothing `wanted`, it takes the protocols out."""
    path = project.core[Role.INSTRUCTIONS]
    if not wanted and not project.tree.exists(path):
        return ""
    document = editable(project, path, "")
    current, lines = protocols(document), protocol_lines(document)
    if current == wanted:
        return fingerprint(wanted)
    # Protocols outside our markers, or changed inside them, are the user's own.
    unmarked = lines is None and document.section("Capture Protocol")
    if unmarked or (current and fingerprint(current) != recorded):
        outcome[path] = KEPT_EDITED
        return recorded
    if lines is None:
        add_block(project, document, f"{BEGIN}\n{wanted}\n{END}")
    elif wanted:
        project.splice(document, Splice(lines.start, len(lines), [wanted]))
    else:
        block = marked_block(document)
        assert block
        first = document.last_filled_line(block[0], lines.start - 1) + 1
        project.splice(document, Splice(block[0], 1), Splice(first, block[-1] - first + 1))
    outcome[path] = "updated" if wanted else "protocols removed"
    return fingerprint(wanted)


def add_block(project: Project, document: Document, block: str) -> None:
    refuse_open_fence(document)
    project.splice(document, document.paragraph_after(len(document.lines), block))
