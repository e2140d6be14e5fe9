"""Routes, imports, links and indexes: everything that points from one file to another."""

import re
from collections.abc import Collection, Iterable, Iterator

from pmm.analysis.links import dead_links, unindexed_files
from pmm.analysis.ownership import is_in_our_places
from pmm.analysis.startup import loaded_at_start, startup_tables
from pmm.analysis.workspaces import routed_workspaces, workspaces
from pmm.claude.imports import MAX_HOPS
from pmm.formats.items import gist
from pmm.formats.layout import Role
from pmm.formats.log import read_entries
from pmm.formats.routes import routing_tables
from pmm.markdown.document import Document
from pmm.markdown.references import beside, link_path, seen_from
from pmm.project.project import Project, every_path
from pmm.rules.rule import ERROR, WARNING, Focus, Problem, focused_rule, rule

# Claude Code names plans adjective-gerund-noun, sometimes after a few words of the prompt.
_GENERATED_NAME = (
    r"(?:^|-)(?:buzz|bounc|danc|dazzl|drift|float|forag|frolic|giggl|gleam|glid|hopp|hugg|humm"
    r"|jingl|juggl|jump|leap|meander|munch|napp|nibbl|purr|roam|scribbl|skipp|snack|snuggl|soar"
    r"|sparkl|splash|squish|swimm|swing|tickl|tinker|toast|tumbl|twirl|waddl|wander|whistl|wiggl"
    r"|wobbl|wonder|yawn|zoom)ing-[a-z]+\.md$|^[a-z]+(?:y|ful|ous|ive|al|ed|ent|ant|ic)-[a-z]+ing-"
    r"(?!(?:plan|page|flow|system|model|strategy|service|report|process|review|design)s?\.)[a-z]+\.md$"
)


def _gone(project: Project, paths: Iterable[str]) -> Collection[str]:
    """A missing core file is `missing-file`'s one finding, however many places point to it."""
    return project.missing(path for path in paths if not project.is_ours(path))


def _advice(project: Project, source: str, target: str, otherwise: str) -> str:
    if actual := project.tree.spelling(target):
        return f"the file is spelled {seen_from(source, actual)}, and letter case counts on Linux"
    return otherwise


@rule(ERROR)
def dead_route(project: Project) -> Iterator[Problem]:
    """A routing table loads a file that doesn't exist.

    Claude starts the task without the context that you meant it to have. A path may be relative to
    the root, or to a folder named in its row or above the table.

    Example: a row loads `memory/sales/CONTEXT.md` after the folder was renamed.

    Instead: correct the path, or take the row out.
    """
    tables = [t for d in project.documents(Role.INSTRUCTIONS) for t in d.read_as(routing_tables)]
    tables += [table for table in project.derive(startup_tables) if table not in tables]
    suspects = [
        (route, path, places, table.has_our_columns)
        for table in tables
        for route in table.routes
        for path in route.paths
        if not any(map(project.tree.exists, places := route.places(path)))
    ]
    gone = _gone(project, (place for _, _, places, _ in suspects for place in places[:2]))
    for route, path, places, exact in suspects:
        if all(place in gone for place in places[:2]) and (
            exact or not _is_elsewhere(project, path)
        ):
            how = _advice(
                project, "", places[0], "correct the path, create the file, or drop the row"
            )
            message = f"this route loads {path}, which doesn't exist"
            # In other people's tables, a bare name may as well be a file that tasks will create.
            yield Problem(
                route.source, route.line, message, how, not exact and "/" not in path.rstrip("/")
            )


def _is_elsewhere(project: Project, path: str) -> bool:
    """Free-form tables often leave out a parent folder that the text has made clear."""
    return f"/{path.strip('./')}/" in project.derive(every_path)


@rule(ERROR, whole_file=True)
def unrouted_workspace(project: Project) -> Iterator[Problem]:
    """No route leads to a workspace.

    A folder under `memory/` with a CONTEXT.md is only ever loaded through the routing table.

    Example: `memory/legal/CONTEXT.md` exists, and no row mentions it.

    Instead: `route add legal "contracts"` adds the row and keeps the folder's files.
    """
    if not project.derive(startup_tables):
        return
    routed = routed_workspaces(project)
    for name, index in workspaces(project).items():
        if name.lower() not in routed:
            how = f"add a row that loads `{index}` to the routing table"
            yield Problem(index, 1, f"no route leads to the workspace {name}", how)


@rule(ERROR)
def broken_import(project: Project) -> Iterator[Problem]:
    """An `@` import loads nothing.

    Claude Code resolves an import from the importing file, follows four hops, and says nothing when
    one fails. Mail addresses, handles, npm scopes and anything in code are not imports.

    Example: `.claude/CLAUDE.md` imports `@memory/a.md`, which is at the root.

    Instead: `@../memory/a.md`.
    """
    imports = project.imports
    gone = _gone(project, (found.target for found in imports.absent))
    for source, line, written, target in imports.absent:
        if target in gone:
            how = "correct the path, or put it in backticks if it is not meant as an import"
            if project.tree.exists(from_root := beside("", written)):
                how = (
                    f"imports start from the importing file: write @{seen_from(source, from_root)}"
                )
            how = _advice(project, source, target, how)
            yield Problem(source, line, f"@{written} doesn't exist, so nothing loads", how)
    for source, line, written, _ in imports.too_deep:
        message = f"@{written} is more than {MAX_HOPS} imports deep, so it doesn't load"
        yield Problem(source, line, message, "import it from a file nearer to CLAUDE.md")


@focused_rule(ERROR)
def broken_link(project: Project, focus: Focus) -> Iterator[Problem]:
    """A Markdown link leads to no file.

    Letter case counts on every system. Links in log entries and decisions are history and aren't
    checked; nor are web links, git-ignored targets, or links that leave the project.

    Example: `[pricing](memory/topics/pricing.md)` after that file was renamed.

    Instead: correct the link. `lint --fix` never guesses a path.
    """
    suspects = [
        (document, link)
        for document in project.live_documents_in(focus)
        if project.files[document.path] is not Role.DECISIONS
        for link in dead_links(project.tree, document)
        if _is_meant_as_a_file(link.reference.target)
    ]
    gone = _gone(project, (link.target for _, link in suspects))
    for document, (reference, target) in suspects:
        line = document.line_at(reference.start)
        is_log = project.files[document.path] is Role.LOG
        if target not in gone or (is_log and line in document.read_as(_entry_lines)):
            continue
        how = "correct the link, or remove it"
        from_root = beside("", link_path(reference.target))
        # Claude reads from the root, so such a link only fails for people.
        if works_from_root := project.tree.exists(from_root):
            how = f"links start from this file: write {seen_from(document.path, from_root)}"
        how = _advice(project, document.path, target, how)
        advisory = works_from_root and not is_in_our_places(project, document.path)
        message = f"{reference.target} doesn't exist" + " beside this file" * works_from_root
        yield Problem(document.path, line, message, how, advisory)


def _is_meant_as_a_file(target: str) -> bool:
    """False for stand-ins such as `[text](url)`, and for calls such as `items[0](x)`."""
    return bool(re.search(r"\w\.\w|/", target)) and not re.match(r"(?:\./)?path/to/", target)


def _entry_lines(log: Document) -> set[int]:
    return {n for entry in log.read_as(read_entries) for n in range(entry.line, entry.end + 1)}


@rule(WARNING, whole_file=True)
def unindexed_file(project: Project) -> Iterator[Problem]:
    """A topic, plan or workspace file is missing from its index.

    Claude finds files through MEMORY.md, `planning/README.md` and each CONTEXT.md.

    Example: `memory/sales/pricing.md`, which `memory/sales/CONTEXT.md` doesn't mention.

    Instead: add a line for it, or run `lint --fix`.
    """
    for path, index in unindexed_files(project):
        how = f"add a link to it in {index.path}, or run `lint --fix`"
        yield Problem(path, 1, f"{index.path} doesn't list this file", how)


@rule(WARNING, whole_file=True)
def plan_name(project: Project) -> Iterator[Problem]:
    """A checked-in plan still has its generated name.

    Nobody will guess what it is about. Drafts may be called anything.

    Example: `planning/hi-buzzing-hummingbird.md`.

    Instead: `planning/move-billing-to-stripe.md`.
    """
    for path, role in project.files.items():
        if role is Role.PLAN and re.search(_GENERATED_NAME, path.rpartition("/")[2].lower()):
            how = "rename it after its subject, and update the index"
            yield Problem(path, 1, "this looks like a generated name", how)


@rule(WARNING)
def repeated_instruction(project: Project) -> Iterator[Problem]:
    """MEMORY.md repeats a line of CLAUDE.md.

    Both are loaded, so the line is paid for twice, and the copies will drift apart.

    Example: both say "Run the tests before every commit".

    Instead: keep it in CLAUDE.md alone.
    """
    said = {
        words: f"{document.path}:{line}"
        for document in project.derive(loaded_at_start)
        if project.files.get(document.path) is Role.INSTRUCTIONS
        for line, words in _sentences(document)
    }
    for document in project.documents(Role.LESSONS) if said else ():
        for line, words in _sentences(document):
            if words in said:
                yield Problem(document.path, line, f"{said[words]} says this too", "remove it here")


def _sentences(document: Document) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(document.prose_lines, 1):
        if len(line) > 20 and not line.lstrip().startswith(("#", "|")):
            words = gist(line.lstrip(" 0123456789"))
            if len(words) > 20:
                yield number, words
