"""`remember`."""

import click

from pmm.claude.events import current_session
from pmm.cli.opening import edit_project
from pmm.cli.terminal import say
from pmm.project.items import ItemKind
from pmm.project.project import Project


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--in", "file", metavar="FILE", default="", help="Save a fact there: sales/terms.md.")
@click.option("--section", metavar="HEADING", default="", help="The fact's heading in that file.")
@click.option(
    "--replaces", metavar="WORDS", default="", help="Words from the line that is now untrue."
)
def remember(words: tuple[str, ...], file: str, section: str, replaces: str) -> None:
    """Save one lesson now, or with --in one fact.

    In a table, TEXT is a row: "| Globex | | 1,050 |". Empty cells stay as they are. A process
    is its name, then a line per step. A deadline is a thread: `thread add TITLE --due DATE`. A
    decision waits for `close`.
    """
    from pmm.analysis.session_notes import note_remembering
    from pmm.edit.knowledge import NewItem, save_item
    from pmm.edit.lessons import room_made
    from pmm.scaffold.answers import check_text
    from pmm.views.hints import hints

    if section and not file:
        raise click.UsageError("--section needs --in FILE")
    text, section = check_text(" ".join(words)), check_text(section)

    def change(project: Project) -> tuple[NewItem, list[str]]:
        # current-state.md has no lessons, and what it keeps is decisions.
        sort = ItemKind.LESSON if project.layout.has_lessons else ItemKind.DECISION
        new = NewItem(
            ItemKind.FACT if file else sort,
            text,
            "",
            replaces,
            "",
            file,
            section,
            is_any_kind=not file,
        )
        done = list(save_item(project, new))
        return new, done + list(room_made(project)) if new.kind is ItemKind.LESSON else done

    project, (new, done) = edit_project(change, others=bool(replaces))
    say("\n".join(done) or "That is saved already; nothing changed.")
    if project.tree.changes and not replaces and (said := hints(project, [new], [])):
        say(said)
    note_remembering(project.tree.root, current_session(), new.title)
