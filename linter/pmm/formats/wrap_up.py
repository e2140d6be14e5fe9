"""The keys of a wrap-up by layout, and the example that `close --help` and `/close` teach."""

from pmm.formats.diary import SECTIONS, section_key

KEYS = {
    "full": (
        "title",
        "now",
        "worked_on",
        "files",
        "contacts",
        "lessons",
        "decisions",
        "open_threads",
        "close_threads",
        "diary",
    ),
    "handoff": ("title", "now", "lessons"),
    "two-file": ("title", "now", "worked_on", "files", "next"),
}

_EXAMPLES = {
    "title": "title = '''A few words'''",
    "now": "now = '''\nWhere we are.\nNext: the next step.\nOpen question, if there is one.\n'''",
    "worked_on": "worked_on = '''One line'''",
    "files": "files = ['''path/of/a-new-file''']",
    "next": "next = '''The next step'''",
    "contacts": "contacts = ['''Who was involved''']",
    "lessons": "lessons = ['''Only what is confirmed, and would cost time to learn again''']",
    "decisions": """
[[decisions]]
text = '''What was decided'''
why = '''The reason'''
workspace = 'name'  # optional, from the routing table: also files it there""",
    "open_threads": """
[[open_threads]]  # unfinished task, deferred decision, partial draft, follow-up, question
thread = '''Short title'''
context = '''What a newcomer would need'''
priority = 'medium'  # high, medium or low
next_action = '''The first step'''""",
    "close_threads": """
[[close_threads]]
id = 'OT-002'
resolution = '''How it ended'''""",
    "diary": "\n[diary]  # private; a line or two each\n"
    + "\n".join(f"{section_key(name)} = '''…'''" for name in SECTIONS),
}
_STATE = "now = '''\nWhat is being built.\nKey decisions and why.\nOpen questions.\n'''"


def example(layout: str) -> str:
    examples = _EXAMPLES | {"now": _STATE} if layout == "two-file" else _EXAMPLES
    return "\n".join(examples[key] for key in KEYS[layout])
