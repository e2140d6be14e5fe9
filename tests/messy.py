"""Seeded Markdown as people type it. Each statement has a word that stands nowhere else."""

import random
import re
from itertools import count
from string import ascii_lowercase

WORD = re.compile(r"\bzq[a-z]+x\b")


class Messy:
    def __init__(self, seed):
        self.chance, self.numbers = random.Random(seed), count(26 * 26)

    def word(self):
        digits = divmod(next(self.numbers) % (26 * 26), 26)
        return f"zq{''.join(ascii_lowercase[digit] * 2 for digit in digits)}x"

    def filled(self, shape):
        return re.sub("@", lambda _: self.word(), shape)

    def file(self, shapes, number):
        pieces = [self.filled(self.chance.choice(shapes)) for _ in range(number)]
        text = "# Notes\n\n" + "\n\n".join(pieces) + self.chance.choice(["", "\n", "\n\n"])
        return self.chance.choice(["", "\ufeff"]) + text.replace(
            "\n", self.chance.choice(["\n", "\r\n"])
        )


# Each of these is one statement, so whichever of its words is named, all of it leaves.
SINGLE = [
    "- Keep @ dry (2026-03-04)",
    "* Never send @ through\nZapmail before @ has seen it (4 March 2026)",
    "+ Wrap @\n  in @, always",
    "1. Sieve @ twice",
    "- [Kiln](https://example.com): fire @ slowly",
    "- Use @\n  - Why: @ is cheap",
    "- Build @\n\n  ```sh\n  # not a heading\n  make @\n  ```",
    "We fire @ on Mondays and never\nat weekends with @.",
    "Run @ first:\n\n```\n@\n```",
    "> Quoted @ stays cold",
    "| Client | Rate |\n|---|---|\n| @ | @ |\n\n---",
]
# Of these, a part can leave by itself.
SEVERAL = [
    "Uploads go to @. Backups go to @. Only @ may rotate the keys.",
    "- Rate: @ a day\n  - Contact is @\n  - Pays in @",
    "- Invoicing @:\n  1. Export @\n  2. Mail @",
    "**Host:** @\n**Region:** @",
    "Never do these:\n\n- Mail @\n- Print @",
    "### The kiln cracks @ in winter\n\n**Problem:** @\n\n**Fix:** warm @\n\n## More",
]
FORM = ["## Studio", "Glazes\n------", "<!-- a remark -->", "***"]
STRUCK = ["- ~~Use @ for all~~", "- [x] ~~Order @~~ (ended in May)"]
DECISIONS = [
    "## 2026-01-05 | Use @\n\nWhy: @",
    "## 2026-01-06 | Use @\n\nWhy: cheap\n\n### Also considered\n\n@",
    "## 5 Jan 2026 — Prefer @\n\n- **Status:** accepted\n- **Why:** @",
    "- 2026-02-01: Bill @ monthly",
]
ENDED_DECISIONS = [
    "## ~~2026-01-07 | Use @~~\n\nWhy: @",
    "## 2026-01-08 | Use @\n\nSuperseded 2026-02-01 by: Use paper",
]
