"""Adds, renames and removes routes."""

import re
from urllib.parse import quote

from pmm import CONFIG
from pmm.edit.archiving import archive_note
from pmm.edit.editor import Editor, append, editable, keep_as_private
from pmm.errors import RefusedError, suggestion
from pmm.memory.formats.answers import NewRoute, slugify
from pmm.memory.formats.branch_notes import format_old_name
from pmm.memory.formats.layout import (
    ARCHIVE,
    RESERVED_FOLDERS,
    SHARED_ARCHIVE,
    WORKSPACE_INDEX,
    FileKind,
)
from pmm.memory.formats.routes import Route
from pmm.memory.formats.starters import route_row, title_for, workspace_files
from pmm.memory.memory import Memory
from pmm.memory.startup import all_routes, startup_tables, task_routes, workspaces
from pmm.system.tree import UnreadableError
from pmm.text.document import Splice
from pmm.text.links import beside, find_links, link_path, seen_from
from pmm.text.secrets.scan import mask


def _routes_to(memory: Memory, name: str) -> list[Route]:
    if not memory.layout.has_workspaces:
        raise RefusedError(f"the {memory.layout.name} layout has no routes")
    return [route for route in all_routes(memory) if slugify(route.workspace) == name]


def _no_such_route(memory: Memory, typed: str) -> RefusedError:
    known = (route.workspace for route in task_routes(memory) if route.workspace)
    return RefusedError(f"there is no route '{typed}'; {suggestion(typed, known)}")


def add_route(editor: Editor, route: NewRoute) -> list[str]:
    """Returns the files that it created. A folder that is there already keeps what it has."""
    if existing := _routes_to(editor, route.name):
        raise RefusedError(
            f"{existing[0].source}:{existing[0].line} routes to {route.name} already"
        )
    ours = [table for table in editor.cached(startup_tables) if table.has_our_columns]
    if not ours:
        raise RefusedError("CLAUDE.md has no table headed `| Task Type | Workspace | Load Path |`")
    folder = next((name for name in workspaces(editor) if slugify(name) == route.name), None)
    files = workspace_files(route := route._replace(name=folder or route.name))
    if folder:  # its own CONTEXT.md doesn't list our skeleton
        files = {path: text for path, text in files.items() if path.endswith(tuple(route.files))}
    created = [path for path in files if not editor.tree.existing_path(path)]
    for path in created:
        editor.write(editor.tree.in_disk_case(path), files[path])
    source, table, _ = ours[-1]
    editor.splice(
        editable(editor, source),
        Splice(
            table.end + 1,
            0,
            [route_row(route).replace("`memory/", f"`{editor.tree.in_disk_case('memory')}/")],
        ),
    )
    return created


def remove_route(editor: Editor, typed: str) -> str | None:
    """Returns the place in the archive where the workspace's folder now is."""
    name = slugify(typed)
    routes = _routes_to(editor, name)
    if name in RESERVED_FOLDERS or any(route.is_universal for route in routes):
        raise RefusedError(f"every session start needs the {name} row, so it stays")
    top = editor.tree.in_disk_case("memory")
    folder = next((f"{top}/{n}" for n in editor.tree.listing(top) if slugify(n) == name), "")
    if folder and editor.tree.is_link(folder) and not editor.tree.is_link(top):
        raise RefusedError(f"{folder} is a link; remove the link first. Nothing was written")
    paths = []
    if folder:
        paths = list(editor.tree.walk(folder))
    if not name or not (routes or paths):
        raise _no_such_route(editor, typed)
    # The sessions' archive may be private, and a shared folder must not drop out of git.
    archive = editor.tree.in_disk_case(SHARED_ARCHIVE if editor.config.private else ARCHIVE)
    for route in reversed(routes):
        document = editable(editor, route.source)
        row = document.line(route.line)
        archive_note(editor, f"- {editor.today}, route: {row}", route.source)
        editor.splice(document, Splice(route.line, 1))
    if not paths:
        return None
    return _archive_folder(editor, folder, paths, f"{archive}/workspaces/{name}")


def rename_route(editor: Editor, typed: str, new: str) -> None:
    """Moves the workspace's folder, and follows it in routes, links and the paths in live text."""
    name, tree = slugify(typed), editor.tree
    routes, top = _routes_to(editor, name), tree.in_disk_case("memory")
    if name in RESERVED_FOLDERS or any(route.is_universal for route in routes):
        raise RefusedError(f"every session start needs the {name} row, so it keeps its name")
    old = next((each for each in tree.listing(top) if slugify(each) == name), "")
    if not name or not (routes or old in workspaces(editor)):
        raise _no_such_route(editor, typed)
    folder, home = f"{top}/{old or name}", f"{top}/{new}"
    if _routes_to(editor, new) or tree.existing_path(home):
        raise RefusedError(f"there is a route or a folder {new} already. Nothing was written")
    if tree.is_link(folder) and not tree.is_link(top):
        raise RefusedError(f"{folder} is a link; rename it yourself. Nothing was written")
    contents = _contents(editor, folder, list(tree.walk(folder)))
    for route in routes:
        document = editable(editor, route.source)
        cell = rf"(?<=\|)([ *`]*){re.escape(route.workspace)}(?=[ *`]*\|)"
        row = re.sub(cell, rf"\g<1>{new}", document.line(route.line))
        editor.splice(document, Splice(route.line, 1, [row]))
    _relink(editor, folder, home)
    # The archive says where a line was retired from, which is how it stays retired.
    named = rf"(?<![\w-]){re.escape(folder)}(?=/|[^\w.-]|\.?$)"
    for document in list(editor.documents(*FileKind)):
        if editor.kinds[document.path] not in (FileKind.DIARY, FileKind.LOG, FileKind.OLD_LOG):
            editor.write(document.path, re.sub(named, home, document.raw, flags=re.MULTILINE))
    if config := editor.document(CONFIG):
        editor.write(CONFIG, re.sub(named, home, config.raw))
    for rest in contents:
        data = tree.read_bytes(folder + rest)
        if rest == f"/{WORKSPACE_INDEX}":
            data = data.replace(
                f"# {title_for(old)}\n".encode(), f"# {title_for(new)}\n".encode(), 1
            )
        tree.change(home + rest, data)
    for rest in contents:  # the folder's own ignore rules are in place by now, to be added to
        keep_as_private(editor, folder + rest, home + rest)
        editor.remove(folder + rest)
    if editor.config.branch_notes and f"/{WORKSPACE_INDEX}" in contents:
        append(editor, editable(editor, f"{home}/{WORKSPACE_INDEX}"), format_old_name(old))


def _contents(editor: Editor, folder: str, paths: list[str]) -> dict[str, bytes]:
    try:
        return {path.removeprefix(folder): editor.tree.read_bytes(path) for path in paths}
    except UnreadableError as error:
        raise RefusedError(f"a file in {folder} {error}; move it out first") from None


def _archive_folder(editor: Editor, folder: str, paths: list[str], place: str) -> str:
    """Moves the files to `place`, or to `place-2` and so on if they would overwrite anything."""
    tree, contents = editor.tree, _contents(editor, folder, paths)
    for name, data in contents.items():
        text = data.decode(errors="replace")
        if name.lower().endswith(".md") and mask(text) != text:
            raise RefusedError(
                f"{folder}{name} has a secret, which would go to the archive; take it out first. "
                "Nothing was written"
            )
    home, copy = place, 1
    while any(
        tree.exists(home + n) and tree.read_bytes(home + n) != d for n, d in contents.items()
    ):
        copy += 1
        home = f"{place}-{copy}"
    _relink(editor, folder, home)
    for name, data in contents.items():
        tree.change(home + name, data)
    for name in contents:  # the folder's own ignore rules are in place by now, to be added to
        keep_as_private(editor, folder + name, home + name)
        tree.change(folder + name, None)
    return home


def _relink(editor: Editor, folder: str, home: str) -> None:
    """Points the links that lead into `folder` to its new `home`."""
    for document in list(editor.live_documents_in(editor.kinds)):
        if document.path.startswith(f"{folder}/"):
            continue
        text = document.text
        for link in sorted(find_links(document), key=lambda link: -link.start):
            target = beside(document.path, link_path(link.target).lstrip("/"))
            if f"{target}/".startswith(f"{folder}/") and document.is_plain(link.start):
                moved = quote(seen_from(document.path, home + target.removeprefix(folder)))
                anchor = "".join(link.target.rstrip(">").partition("#")[1:])
                start = text.index(link.target, link.start)
                text = text[:start] + moved + anchor + text[start + len(link.target) :]
        if text != document.text:
            editor.splice(document, Splice(1, len(document.lines), [text.removesuffix("\n")]))
