"""`upgrade`, `uninstall` and `restore`."""

from pmm.install import maintain
from pmm.install.bundle import prepare
from pmm.install.manifest import outcome_lines
from pmm.install.template import require_template
from pmm.memory import safekeeping
from pmm.memory.memory import open_memory
from pmm.operations.call import Call, Result
from pmm.system.lock import locked
from pmm.wording import count, some_of


def upgrade(call: Call) -> Result:
    require_template("upgrade")
    lines = outcome_lines(maintain.upgrade(call.root)) or ["Everything is up to date."]
    return Result("\n".join(filter(None, [*lines, prepare(call.root)])))


def uninstall(call: Call) -> Result:
    lines = outcome_lines(maintain.uninstall(call.root))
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
