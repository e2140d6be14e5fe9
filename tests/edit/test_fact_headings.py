import re

import pytest


@pytest.mark.parametrize(
    ("fact", "heading"),
    [
        ("Buffet: 18 a head", "## Prices"),
        ("Tastings are £5", "## Prices"),
        ("Payment within 14 days", "## Payment"),
        ("Never go below £5", "# Terms"),
        ("Closed on Mondays", "# Terms"),
    ],
)
def test_a_fact_goes_under_a_heading_only_where_that_is_obvious(project, fact, heading):
    project.ok("remember", fact, "--in", "sales/terms.md")
    above = project.read("memory/sales/terms.md").partition(fact)[0]
    assert re.findall("(?m)^#.*", above)[-1] == heading
