"""`upgrade`, `uninstall` and `restore`, and `init` for a chat."""

from pmm import CONFIG
from pmm.commands import how_to
from pmm.install import maintain
from pmm.install.adopt import adopt
from pmm.install.bundle import prepare
from pmm.install.manifest import outcome_lines
from pmm.install.questions import Questions, read_answer
from pmm.install.template import require_template
from pmm.memory import safekeeping
from pmm.memory.memory import open_memory
from pmm.memory.startup import unfilled_files
from pmm.memory.waiting import suits_branch_notes
from pmm.operations.call import Call, Result
from pmm.system.lock import locked
from pmm.wording import count, some_of


def set_up(call: Call, **typed: str) -> Result:
    """The arguments are keys of `init`. The defaults suit someone who doesn't program."""
    require_template("init")
    if Questions(call.root, {}).is_set_up():
        return Result(
            f"The memory is set up already; nothing was changed. `{how_to('route add')}` adds a "
            "kind of work."
        )
    given = {key: read_answer(key, text) for key, text in typed.items()}
    questions = Questions(call.root, {"ci": "none"} | given)
    questions.suggested["preset"] = "business"
    adoption = adopt(call.root, questions.answers(), dry_run=False)
    said = [f"The memory is set up, as plain files in {call.root}."]
    if adoption.had:
        said.append(f"It takes in what was there: {some_of(adoption.had)}.")
    if empty := unfilled_files(open_memory(call.root, others=False)):
        said.append(f"These files wait for facts: {some_of(empty, 20)}.")
    said.append(f"Now call `{how_to('wake')}`.")
    return Result(" ".join(said))


def upgrade(call: Call) -> Result:
    require_template("upgrade")
    lines = outcome_lines(maintain.upgrade(call.root)) or ["Everything is up to date."]
    memory = open_memory(call.root, others=False)
    if memory.config.branch_notes is None and suits_branch_notes(memory.state.clone, memory.layout):
        lines.append(
            f"So that pull requests don't conflict in memory, put `branch_notes = true` at the top "
            f"of {CONFIG}, once everyone has this version. `false` silences this."
        )
    return Result("\n".join(filter(None, [*lines, prepare(call.root)])))


def uninstall(call: Call) -> Result:
    outcome = maintain.uninstall(call.root)
    lines = outcome_lines(outcome)
    if outcome.get(CONFIG) == "removed":
        lines.append("What was yours, and what you have saved since, stays.")
    else:
        lines.append("Your memory, routes and pmm.toml stay. `pmm upgrade` puts the rest back.")
    return Result("\n".join(lines))


def restore(call: Call, discard: bool = False) -> Result:
    with locked(call.root):
        safekeeping.set_aside_same_names(open_memory(call.root, others=False).private)
        memory = open_memory(call.root, others=False)
        if discard:
            done, paths = "Discarded the copies of", safekeeping.discard(memory.private)
        else:
            done, paths = "Restored", safekeeping.restore(memory.private)
        safekeeping.back_up(memory)
    if not paths:
        return Result("No private file is missing.")
    return Result(f"{done} {count(len(paths), 'file')}: {some_of(paths)}")
