"""Finds the workspace, or the file in one, that a wrap-up or a command names."""

from pmm.analysis.workspaces import routed_workspaces, workspaces
from pmm.edit.editable import Editor, append, editable
from pmm.errors import RefusedError, suggestion
from pmm.formats.layout import DECISIONS, WORKSPACE_INDEX
from pmm.project.project import Project
from pmm.scaffold.answers import slugify
from pmm.scaffold.workspace import workspace_starter

# An index or instructions would change what Claude loads, and these commands run unasked.
_NOT_FOR_FACTS = (WORKSPACE_INDEX.lower(), DECISIONS, "claude.md", "claude.local.md", "agents.md")


def workspace_folder(project: Project, typed: str) -> str:
    """Such as `memory/sales`, or nothing if nothing was typed."""
    if not typed.strip():
        return ""
    routed = routed_workspaces(project)
    indexes = {slugify(n): index for n, index in workspaces(project).items() if n.lower() in routed}
    if slugify(typed) not in indexes:
        advice = suggestion(typed, indexes) if indexes else "leave it out"
        raise RefusedError(f"no route has the workspace '{typed}'; {advice}. Nothing was written")
    return indexes[slugify(typed)].rpartition("/")[0]


def fact_file(project: Editor, typed: str) -> str:
    """The path of `sales/terms.md`, however that is typed. A new file is started and indexed."""
    if not project.layout.has_workspaces:
        raise RefusedError(f"the {project.layout.name} layout has no workspaces; save a lesson")
    parts = [
        part for part in typed.strip(" `").replace("\\", "/").split("/") if part not in ("", ".")
    ]
    parts = parts[1:] if len(parts) > 2 and parts[0].lower() == "memory" else parts
    if len(parts) < 2 or any(part.startswith(".") for part in parts):
        raise _not_for_facts(typed)
    folder = workspace_folder(project, parts[0])
    inside = "/".join(parts[1:])
    path = project.tree.respelled(f"{folder}/{inside}" + ".md" * ("." not in parts[-1]))
    name = path.rpartition("/")[2].lower()
    if name in _NOT_FOR_FACTS or not name.endswith(".md") or project.tree.is_link(path):
        raise _not_for_facts(typed)
    if not project.tree.exists(path):
        _start(project, folder, path)
    return path


def _not_for_facts(typed: str) -> RefusedError:
    return RefusedError(
        f"facts don't go in '{typed}'; name a plain note in a workspace, such as sales/terms.md. "
        "Nothing was written"
    )


def _start(project: Editor, folder: str, path: str) -> None:
    from difflib import get_close_matches

    name = path.removeprefix(f"{folder}/")
    others = [other[:-3] for other in project.tree.listing(folder) if other.endswith(".md")]
    if alike := get_close_matches(name[:-3].lower(), others, n=1, cutoff=0.85):
        raise RefusedError(f"there is no {path}; did you mean '{alike[0]}.md'? Nothing was written")
    if name != f"{slugify(name[:-3])}.md":
        raise RefusedError(f"there is no {path}; name a new file like {slugify(name[:-3])}.md")
    project.write(path, workspace_starter(name))
    index = editable(project, project.tree.respelled(f"{folder}/{WORKSPACE_INDEX}"))
    section = index.section("when needed")
    append(project, index, f"- [{name}]({name})", section.end if section else None)
