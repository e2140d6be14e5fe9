"""Claude only reads a topic or a plan that it can find."""

from collections.abc import Iterator

from pmm.analysis.indexes import unindexed_files
from pmm.claude.plans import has_generated_name
from pmm.formats.layout import FileKind
from pmm.project.project import Project
from pmm.rules.rule import WARNING, Problem, rule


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
    for path, kind in project.kinds.items():
        if kind is FileKind.PLAN and has_generated_name(path):
            how = "rename it after its subject, and update the index"
            yield Problem(path, 1, "this looks like a generated name", how)
