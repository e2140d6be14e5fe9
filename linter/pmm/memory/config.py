"""pmm.toml."""

import contextlib
import json
import os
import re
from datetime import date

from pmm import CONFIG, FORMAT_VERSION
from pmm.errors import CannotRunError
from pmm.memory.formats.layout import FULL, LAYOUTS, OWN, TODAY, FileKind, Layout
from pmm.memory.formats.names import is_for_an_agent_to_follow
from pmm.memory.formats.quotes import Quote, read_quote
from pmm.memory.formats.toml_input import Data, InvalidInputError, parse_toml, schema_text, validate
from pmm.system.cache import project_cache, short_hash
from pmm.system.tree import Tree, UnreadableError
from pmm.text.secrets.scan import use_patterns

CLOSED_WINDOW = 20
DEFAULT_BUDGETS = {
    "now_lines": 15,
    "now_characters": 2_000,
    "state_lines": 60,
    "memory_lines": 200,
    "memory_characters": 25_000,
    "claude_lines": 200,
    "startup_characters": 40_000,
    "entry_characters": 1_500,
    "handoff_commits": 20,
}


class Config:
    """The defaults, overlaid with what pmm.toml says. `present` is false without that file."""

    def __init__(self, data: Data) -> None:
        self.present = bool(data)
        self.answers: Data = data.get("answers", {})
        own = dict(data.get("own", {}))
        self.quotes = _quotes(own.pop("briefing", None))  # None where nobody has chosen
        self.own: Data = {key: path.removeprefix("./") for key, path in own.items()}
        self.layout = layout_named(self.answers.get("layout", FULL.name), self.own)
        self.private = self.answers.get("sharing") == "private"
        self.budgets = {k: int(v) for k, v in (DEFAULT_BUDGETS | data.get("budgets", {})).items()}
        windows = data.get("windows", {})
        self.log_window = int(windows.get("log", self.answers.get("session_window", 10)))
        self.closed_window = int(windows.get("closed_threads", CLOSED_WINDOW))
        self.severities: dict[str, str] = data.get("rules", {})
        self.per_path: dict[str, dict[str, str]] = data.get("per-path", {})
        self.recall: bool = data.get("recall", True)
        self.branch_notes: bool | None = data.get("branch_notes")  # None where nobody has chosen
        self.secret_patterns: list[str] = data.get("secrets", {}).get("patterns", [])
        self.inherited_secrets: list[str] = data.get("inherited", {}).get("secrets", [])
        self.series: list[Data] = data.get("series", [])


def _quotes(listed: list[str] | None) -> list[Quote] | None:
    if listed is None:
        return None
    return list(map(read_quote, listed))


def layout_named(name: str, own: Data) -> Layout:
    """`own` is the table of that name, which says where the user's own files are."""
    if name != OWN.name:
        return LAYOUTS[name]
    paths = {key: path for key, path in own.items() if path and key != "protocols"}
    for path in paths.values():
        # Commands write to these without asking.
        if is_for_an_agent_to_follow(path) or {"", ".", ".."} & set(path.split("/")):
            raise InvalidInputError(
                f"'{path}' must be a file of notes in the project, and no rule or instruction, "
                "since commands write there without asking"
            )
        if re.search(r'[*?<>|"{}]', path):
            raise InvalidInputError(f"'{path}' must name one file; only {TODAY} can vary in it")
        if "YYYY" in path.replace(TODAY, ""):
            raise InvalidInputError(f"in '{path}' in [own], today's date must be spelled {TODAY}")
    files = dict(OWN.files)
    for kind in (FileKind.HANDOFF, FileKind.LESSONS):
        files[kind] = (place_for(kind, paths) or files[kind]).replace(TODAY, str(date.today()))
    return OWN._replace(files=files)


def place_for(kind: FileKind, own: Data) -> str:
    """Where `[own]` sends a wrap-up or a lesson, if anywhere."""
    path: str = (kind is FileKind.HANDOFF and own.get("log")) or own.get(kind.value, "")
    return path


def load_config(tree: Tree) -> Config:
    if not tree.exists(CONFIG):
        return Config({})
    try:
        text = tree.read(CONFIG)
        data = parse_toml(text)
        if isinstance(data.get("format"), int) and data["format"] > FORMAT_VERSION:
            raise InvalidInputError(
                f"this project has format {data['format']}, and this pmm only knows format "
                f"{FORMAT_VERSION}. Install a newer cookiecutter-pmm"
            )
        _validate_once(tree.root, text, data)
        config = Config(data)
        use_patterns([_compiled(pattern) for pattern in config.secret_patterns])
    except (InvalidInputError, UnreadableError) as error:
        raise CannotRunError(f"{CONFIG}: {error}") from None
    return config


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        compiled = re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        raise InvalidInputError(
            f"'{pattern}' in [secrets] is no regular expression: {error}"
        ) from None
    if compiled.search(""):
        raise InvalidInputError(f"'{pattern}' in [secrets] matches empty text, and so everything")
    return compiled


def _validate_once(root: str, text: str, data: Data) -> None:
    """Importing jsonschema doubles start-up, so remember the exact text and schema that passed."""
    schema, passed = schema_text("config"), text.encode()
    receipt = project_cache(root, f"valid-config-{short_hash(schema)}")  # one for each release
    with contextlib.suppress(OSError), open(receipt, "rb") as file:
        if file.read() == passed:
            return
    validate(data, json.loads(schema))
    with contextlib.suppress(OSError):
        os.makedirs(os.path.dirname(receipt), mode=0o700, exist_ok=True)
        with open(receipt, "wb") as output:
            output.write(passed)
