"""`route`."""

from pmm.edit import routes
from pmm.edit.saving import save
from pmm.memory.formats.answers import parse_route
from pmm.memory.memory import open_memory
from pmm.memory.startup import all_routes
from pmm.operations.call import Call, Result, result_of
from pmm.wording import count


def add_route(call: Call, name: str, tasks: str) -> Result:
    new = parse_route(name, tasks)
    editor, created = save(call.root, lambda editor: routes.add_route(editor, new))
    folder, files = editor.tree.in_disk_case(f"memory/{new.name}"), count(len(created), "file")
    return result_of(editor, f"Added the route {new.name}, and {files} in {folder}/")


def remove_route(call: Call, name: str) -> Result:
    editor, home = save(call.root, lambda editor: routes.remove_route(editor, name))
    said = f"Removed the route {name}."
    if home:
        said += f" Its files are in {home}/"
    return result_of(editor, said)


def rename_route(call: Call, name: str, new_name: str) -> Result:
    new = parse_route(new_name, "any task").name
    editor, _ = save(call.root, lambda editor: routes.rename_route(editor, name, new))
    folder = editor.tree.in_disk_case(f"memory/{new}")
    return result_of(editor, f"Renamed the route {name} to {new}. Its files are in {folder}/")


def list_routes(call: Call) -> Result:
    memory = open_memory(call.root, others=False)
    lines = (f"{r.workspace or '-'}: {r.task}\n  {' + '.join(r.paths)}" for r in all_routes(memory))
    return result_of(memory, "\n".join(lines) or "No routes.")
