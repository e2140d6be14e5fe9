from datetime import date

import pytest

from pmm.text.dates import read_date
from pmm.text.document import Document


@pytest.mark.parametrize("space", [" ", "  ", "\xa0", "\u3000"])
def test_any_space_does_in_a_heading_and_a_date(space):
    [heading] = Document("a.md", f"###{space}Title\n").headings
    assert (heading.level, heading.title) == (3, "Title")
    for written in ("26 March 2027", "March 26, 2027", "26th of March 2027"):
        assert read_date(written.replace(" ", space)) == date(2027, 3, 26)
