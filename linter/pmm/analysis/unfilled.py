"""The routes' files that nobody has written in yet."""

from pmm.analysis.startup import all_routes, route_documents
from pmm.formats.layout import WORKSPACE_INDEX
from pmm.markdown.document import Document
from pmm.markdown.tables import read_tables
from pmm.project.project import Project


def unfilled_files(project: Project) -> list[str]:
    """The files that a route loads and that are still only their starter text, in route order."""
    routes = [route for route in all_routes(project) if not route.is_universal]
    return [
        document.path
        for document in route_documents(project, routes)
        if not document.path.endswith(WORKSPACE_INDEX) and _is_unfilled(document)
    ]


def _is_unfilled(document: Document) -> bool:
    """A starter has a form and nothing in it: headings, comments, the head of a table."""
    form = {heading.line for heading in document.headings}
    for table in document.read_as(read_tables):
        if not table.rows:
            form.update(table.lines)
    return all(number in form or not line.strip() for number, line in document.loaded)
