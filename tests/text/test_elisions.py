import pytest

from pmm.text.damage import omission_lines
from pmm.text.document import Document

ELISIONS = """\
[... the rest is unchanged ...]
The rest is unchanged.
(rest of the file remains the same)
Rest of the document stays as is.
THE REMAINDER OF THE FILE IS UNCHANGED
[Previous content remains unchanged]
[... previous content continues ...]
*(Earlier entries omitted for brevity)*
- (all other threads unchanged)
<!-- existing content -->
<!-- keep the rest as-is -->
// ... existing lessons ...
/* rest unchanged */
# ... rest unchanged
... (rest unchanged)
... remaining sections (unchanged)
[Rest of the document]
[Keep existing content]
[Sections 3-7 unchanged]
[content omitted for brevity]
[No changes to the remaining sections]
[... unchanged ...]
{{rest unchanged}}
<rest of file untouched>
[... Rest unverändert ...]
(le reste du fichier est inchangé)
[el resto sin cambios]
(остальное без изменений)
（其余内容保持不变）
""".splitlines()
ORDINARY = """\
The rest is up to you...
Everything else stays the same.
The rest of the team is unchanged since March, apart from the new designer.
(unchanged)
- [ ] Existing behaviour preserved
- [x] Other endpoints unchanged
- [Previous sessions here](archive/log.md)
- Prices unchanged
(the same applies to invoices)
(see the rest of the file for details)
...(truncated)
`[... the rest is unchanged ...]`
""".splitlines()


@pytest.mark.parametrize("line", ELISIONS + ORDINARY)
def test_a_line_that_stands_in_for_text(line):
    assert list(omission_lines(Document("a.md", f"# Notes\n\n{line}\n"))) == [3] * (
        line in ELISIONS
    )
    assert not list(omission_lines(Document("a.md", f"```\n{line}\n```\n")))
