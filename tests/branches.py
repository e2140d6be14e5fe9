"""Two branches that work at once."""


def merge(project, on_main, on_feature):
    """Does each thing on its branch, and leaves git paused in a merge of main into feature."""
    project.commit().git("branch", "feature")
    for branch, work in (("main", on_main), ("feature", on_feature)):
        project.git("switch", branch)
        work(project)
        project.commit(branch)
    project.git("merge", "--no-commit", "main", check=False)
    return project


def thread(*arguments):
    """Work for a branch: one `thread` command."""
    return lambda project: project.ok("thread", *arguments)
