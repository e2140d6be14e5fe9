"""The page in a real Chromium."""

import os
import shutil
from pathlib import Path

import pytest

from support import ARCHIVE, LOG, active, entry

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = [
    pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH"),
    pytest.mark.xdist_group("browser"),
    pytest.mark.slow,
]

MARKUP = (
    "<script>document.title='ran'</script> <img src=pixel.png onerror=document.title='ran'> "
    "[click](javascript:document.title='ran') ![logo](logo.png) **pkg/__init__.py** C:\\_new"
)


@pytest.fixture(scope="module")
def browser():
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=CHROMIUM, args=flags, chromium_sandbox=not is_root
        )


@pytest.fixture
def show(browser):
    """Opens a project's page. The test fails if that fetches anything or logs an error."""
    trouble = []

    def open_page(project, **options):
        address = Path(project.ok("view", "--no-open").strip().removeprefix("Wrote ")).as_uri()
        page = browser.new_page(**options)
        page.set_default_timeout(10_000)
        page.on("request", lambda sent: sent.url == address or trouble.append(sent.url))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto(address)
        page.trouble = trouble
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert trouble == []


@pytest.fixture
def business(project):
    archived = "".join(entry(f"2020-01-{day:02}", f"Job {day}") for day in range(2, 9))
    project.write(f"{ARCHIVE}/log-2020-01.md", entry("2020-01-01", "Café opening") + archived)
    project.add_active(active("OT-001", "Globex invoice"), active("OT-002", "Book the room"))
    project.append("MEMORY.md", "\n- Globex wants a PO number (2020-01-05)\n")
    project.append(
        "memory/sales/contacts.md", "| Buyer | Globex | | | |\n| Owner | Initech | | | |\n"
    )
    return project.append(
        "memory/sales/decisions.md",
        "\n## 2020-01-01 | Fixed fee\n\nSuperseded 2020-02-01 by: Day rate\n"
        "\n## 2020-02-01 | Day rate\n",
    )


def in_sight(page):
    return [text.partition(":")[0] for text in page.locator(".source:visible").all_inner_texts()]


def test_one_box_filters_everything_by_keyboard(show, business):
    page = show(business)
    before = in_sight(page)
    page.keyboard.type("/GLOBEX")
    assert in_sight(page) == [
        "memory/sessions/open-threads.md",
        "MEMORY.md",
        "memory/sales/contacts.md",
    ]
    assert page.get_by_role("status").inner_text() == "3 matches"
    assert "Initech" not in page.inner_text("main")
    page.keyboard.type(" zebra")
    assert "Nothing here holds" in page.inner_text("main") and in_sight(page) == []
    page.keyboard.press("Escape")
    assert in_sight(page) == before and "Initech" in page.inner_text("main")


def test_the_filter_unfolds_old_sessions_and_ignores_accents(show, business):
    page = show(business)
    assert "Café opening" not in page.inner_text("main")
    page.fill("#filter", "january cafe")
    assert "Café opening" in page.inner_text("main")
    page.fill("#filter", "january number")
    assert in_sight(page) == ["MEMORY.md"]
    page.fill("#filter", "")
    assert "Café opening" not in page.inner_text("main")


def test_a_superseded_decision_is_struck_through_and_leads_to_its_successor(show, business):
    page = show(business)
    page.fill("#filter", "fixed fee")
    old = page.locator("#decisions h4:visible")
    assert old.evaluate("title => getComputedStyle(title).textDecorationLine") == "line-through"
    page.get_by_role("link", name="Day rate").press("Enter")
    playwright.expect(page.locator(":target h4")).to_have_text("Day rate")
    playwright.expect(page.locator(":target")).to_be_in_viewport()


def test_users_markup_stays_text(show, project):
    project.add_active(active("OT-001", MARKUP, context=MARKUP)).append(
        LOG, entry("2020-01-01", MARKUP)
    )
    for path in ("NOW.md", "MEMORY.md", "memory/sales/terms.md", "memory/sales/decisions.md"):
        project.append(
            path, f"\n## {MARKUP}\n\n- {MARKUP}\n\n{MARKUP}\n\n| a |\n|:-:|\n| {MARKUP} |\n"
        )
    project.replace("pmm.toml", 'project_name = "', 'project_name = "</title><i>{name}')
    page = show(project)
    assert page.title().startswith("</title><i>{name}")
    assert page.locator("main script, img, i, a:not([href^='#'])").count() == 0
    shown = page.inner_text("#threads h4")
    assert all(part in shown for part in ("<script>", "javascript:", "pkg/__init__.py", "C:\\_new"))


def test_the_policy_would_stop_a_script_that_got_in(show, project):
    page = show(project)
    with pytest.raises(playwright.Error, match="Content Security Policy"):
        page.add_script_tag(content="document.title = 'ran'")
    assert page.title() != "ran"
    page.trouble.clear()


def test_a_phone_needs_no_sideways_scrolling(show, business):
    business.write("NOW.md", "x" * 300).add_active(active("OT-003", "y" * 200, context="z" * 200))
    page = show(business, viewport={"width": 320, "height": 640})
    page.evaluate("document.querySelectorAll('details').forEach(group => group.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_dark_on_screen_is_still_light_and_unfolded_on_paper(show, business):
    page = show(business, color_scheme="dark")
    brightness = "+getComputedStyle(document.body).backgroundColor.match(/\\d+/)"
    assert page.evaluate(brightness) < 50
    page.evaluate("addEventListener('beforeprint', () => printed = document.body.innerText)")
    page.pdf()
    assert "Café opening" in page.evaluate("printed")
    assert "Café opening" not in page.inner_text("main")
    page.emulate_media(media="print")
    assert page.evaluate(brightness) == 255 and not page.is_visible("#filter")


def test_the_page_is_whole_without_scripts(show, business):
    page = show(business, java_script_enabled=False)
    assert "Globex invoice" in page.inner_text("main") and not page.is_visible("#filter")
