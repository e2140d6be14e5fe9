"""The one table of operations, through which every front end works."""

from importlib import import_module

from pmm.operations.call import Call, Result

# Each operation is the function of its name in this module, which is imported when it is asked for.
OPERATIONS = {
    "wake": "wake",
    "search": "search",
    "log": "log",
    "status": "status",
    "reflect": "reflect",
    "tidy": "tidy",
    "settle": "tidy",
    "undo": "undo",
    "import_sessions": "past_sessions",
    "view": "page.page",
    "close": "saving",
    "remember": "saving",
    "forget": "saving",
    "gather": "saving",
    "add_thread": "threads",
    "close_thread": "threads",
    "edit_thread": "threads",
    "reopen_thread": "threads",
    "renumber_thread": "threads",
    "list_threads": "threads",
    "add_route": "routes",
    "remove_route": "routes",
    "rename_route": "routes",
    "list_routes": "routes",
    "lint": "lint",
    "explain": "lint",
    "resolve": "resolve",
    "erase": "erase",
    "restore": "maintenance",
    "adopt": "adoption",
    "upgrade": "maintenance",
    "uninstall": "maintenance",
    # What only the tools of a chat ask for.
    "wake_chat": "chat",
    "read_file": "chat",
    "set_up": "maintenance",
    # What an agent's hooks ask for.
    "start_session": "wake",
    "give_instructions": "chat",
    "recall_for_prompt": "recall",
    "recall_for_file": "recall",
    "recall_changes": "recall",
    "check_edit": "feedback",
    "check_conflict": "feedback",
    "ask_for_diary": "unattended",
    "save_summary": "unattended",
    "end_session": "unattended",
    "take_in_spare": "unattended",
}


def perform(name: str, call: Call, /, **arguments: object) -> Result:
    """Raises a `PmmError` for whatever the user can mend."""
    operation = getattr(import_module(f"{__package__}.{OPERATIONS[name]}"), name)
    result: Result = operation(call, **arguments)
    return result
