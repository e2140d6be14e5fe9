"""What Codex and Gemini need, made from what is generated for Claude Code. Copilot reads that."""

import json
import re
from collections.abc import Mapping
from typing import Any

from pmm import COMMAND, SETTINGS

SKILLS, CLAUDES_SKILLS = ".agents/skills/", ".claude/skills/"
CODEX_HOOKS, GEMINI_SETTINGS = ".codex/hooks.json", ".gemini/settings.json"
OTHER_SETTINGS = (CODEX_HOOKS, GEMINI_SETTINGS)

# Codex runs a hook where the session began, which may be below the root.
_IN_CODEX = (
    f'sh -c \'until [ -f {CODEX_HOOKS} ] || [ "$PWD" = / ]; do cd ..; done; '
    f"[ -f {CODEX_HOOKS} ] && sh {COMMAND} hook codex; exit 0'"
)
_IN_CODEX_ON_WINDOWS = (
    f"powershell -NoProfile -ExecutionPolicy Bypass -File {COMMAND}.ps1 hook codex"
)
_IN_GEMINI = f"(. ./{COMMAND}.ps1 hook gemini); exit 0"  # for bash and PowerShell, as Claude's is


def files_for_others(claudes: Mapping[str, str]) -> dict[str, str]:
    files = {
        path.replace(CLAUDES_SKILLS, SKILLS): _for_any_agent(text)
        for path, text in claudes.items()
        if path.startswith(CLAUDES_SKILLS)
    }
    claude = json.loads(claudes[SETTINGS])
    gemini = _gemini(claude["permissions"]["allow"])
    if "hooks" in claude:
        gemini["hooks"] = _gemini_hooks()
        files[CODEX_HOOKS] = json.dumps({"hooks": _codex_hooks()}, indent=2) + "\n"
    return files | {GEMINI_SETTINGS: json.dumps(gemini, indent=2) + "\n"}


def _for_any_agent(skill: str) -> str:
    """Without Claude Code's permissions, its tool's name and its variable."""
    skill = re.sub(r"(?m)^(?:#.*\n)*allowed-tools:.*\n", "", skill)
    skill = skill.replace("With the Write tool, write", "Write")
    return skill.replace("${CLAUDE_SESSION_ID}", "wrap-up")


def _group(command: str, matcher: str = "", **options: object) -> list[dict[str, Any]]:
    group: dict[str, Any] = {"hooks": [{"type": "command", "command": command, **options}]}
    if matcher:
        group["matcher"] = matcher
    return [group]


def _codex_hooks() -> dict[str, Any]:
    """No permissions: in Codex, to allow a command is to run it outside the sandbox."""

    def hook(seconds: int, matcher: str = "", **options: object) -> list[dict[str, Any]]:
        options |= {"commandWindows": _IN_CODEX_ON_WINDOWS, "timeout": seconds}
        return _group(_IN_CODEX, matcher, **options)

    return {
        "SessionStart": hook(120, additionalContextLimit=0),  # or it cuts the lessons short
        "UserPromptSubmit": hook(20),
        "PostToolUse": hook(20, "apply_patch"),
        "SessionEnd": hook(3),  # the most that it allows
    }


def _gemini(allowed_to_claude: list[str]) -> dict[str, Any]:
    commands = re.findall(rf"Bash\(({re.escape(COMMAND)} \w+) \*\)", " ".join(allowed_to_claude))
    return {
        "context": {"fileName": ["GEMINI.md", "CLAUDE.md"]},  # the first is its default
        "tools": {"allowed": [f"run_shell_command({command})" for command in commands]},
    }


def _gemini_hooks() -> dict[str, Any]:
    return {
        "SessionStart": _group(_IN_GEMINI, timeout=120_000),  # milliseconds
        "BeforeAgent": _group(_IN_GEMINI),
        "AfterTool": _group(_IN_GEMINI, "^(read_file|write_file|replace)$"),
        "SessionEnd": _group(_IN_GEMINI),
    }
