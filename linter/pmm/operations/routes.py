"""`route`."""

from pmm.edit import routes
from pmm.edit.saving import editing
from pmm.memory.formats.answers import parse_route
from pmm.memory.memory import open_project
from pmm.memory.startup import all_routes
from pmm.operations.call import Call, Result, result_of
from pmm.wording import count


def add_route(call: Call, name: str, tasks: str) -> Result:
    new = parse_route(name, tasks)
    project, created = editing(call.root, lambda project: routes.add_route(project, new))
    folder, files = project.tree.respelled(f"memory/{new.name}"), count(len(created), "file")
    return result_of(project, f"Added the route {new.name}, and {files} in {folder}/")


def remove_route(call: Call, name: str) -> Result:
    project, home = editing(call.root, lambda project: routes.remove_route(project, name))
    said = f"Removed the route {name}."
    if home:
        said += f" Its files are in {home}/"
    return result_of(project, said)


def list_routes(call: Call) -> Result:
    project = open_project(call.root, others=False)
    lines = (
        f"{r.workspace or '-'}: {r.task}\n  {' + '.join(r.paths)}" for r in all_routes(project)
    )
    return result_of(project, "\n".join(lines) or "No routes.")
