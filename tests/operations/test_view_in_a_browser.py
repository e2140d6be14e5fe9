"""The page in a real Chromium."""

import os
import shutil
from pathlib import Path

import pytest

from pmm.memory.formats.diary import NO_WRAP_UP
from pmm.text.ranking import count_in
from pmm.text.words import terms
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
        browser = driver.chromium.launch(
            executable_path=CHROMIUM, args=flags, chromium_sandbox=not is_root
        )
        yield browser
        browser.close()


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


def filtered(page, typed):
    page.fill("#filter", typed)
    return page.inner_text("main")


def test_a_name_gives_all_about_it_and_nothing_else(show, business):
    business.append(
        "memory/sales/terms.md",
        "\n## Globex\n\n| What | Price |\n|---|---|\n| Buffet | 20 |\n| Globex cake | 5 |\n"
        "\n## Everyone\n\n- Globex pays late\n  - Why: audits\n- Initech pays early\n"
        "\nInitech parks outside.\n\nNever for Globex:\n\n- Shellfish\n"
        "\n1. Ring Initech\n2. Ring Globex\n",
    )
    business.write("memory/topics/globex.md", "# Parking\n\nUse gate 4\n")
    business.ok("thread", "add", "Quote", "--due", "2020-01-01", "--context", "For Globex")
    page = show(business)
    shown = filtered(page, "globex")
    assert all(text in shown for text in ("Buffet", "audits", "Shellfish", "gate 4"))
    assert "Initech" not in shown and "Quote" in page.inner_text("#due")
    assert page.locator("ol li:visible").get_attribute("value") == "2"
    page.get_by_role("button").last.click()
    assert "Initech pays early" in page.inner_text("main")


def test_word_forms_match_as_in_search(show, project):
    lines = ["policy", "invoicing", "paid", "PostgreSQL", "cancelled", "cities", "Straße", "plan"]
    lines += ["planet", "getTotal", "Annual", "Ann", "children", "Café", "meetings", "shipping"]
    typed = ["policies", "invoice", "invoices", "pay", "paying", "postgres", "cancel", "city"]
    typed += ["strasse", "plans", "planning", "total", "ann", "child", "cafe", "meet", "ships"]
    project.write("memory/topics/a.md", "".join(f"- zz {line}\n" for line in lines))
    page = show(project)
    for word in typed:
        [term] = terms(word)
        expected = [f"zz {line}" for line in lines if count_in(line, term)]
        filtered(page, f"zz {word}")
        assert page.locator("li:visible").all_inner_texts() == expected != [], word


def test_spellings_match_and_are_marked(show, project):
    lines = [
        "Crème for O’Brien",
        "Fee 1,050",
        "Fee 21,050",
        "北京客户要求发票",
        "Marchetti marching",
    ]
    lines += ["Due in March", "Paid 2020-03-09", "Decide 900", "Fee 9000"]
    project.write("memory/topics/a.md", "".join(f"- zz {line}\n" for line in lines))
    page = show(project)
    marked = """[...CSS.highlights.get('match')]
        .map(at => at.startContainer.data.slice(at.startOffset, at.endOffset))"""
    for typed, expected, mark in [
        ("o'brien's", [0], "Brien"),
        ("creme", [0], "Crème"),
        ("1050", [1], "1,050"),
        ("北京发票", [3], "发票"),
        ("march", [5, 6], "2020-03-09"),
        ("900", [7], "900"),
        ("marchet", [4], "Marchetti"),
    ]:
        filtered(page, f"zz {typed}")
        assert page.locator("li:visible").all_inner_texts() == [f"zz {lines[n]}" for n in expected]
        page.locator("li:visible").first.scroll_into_view_if_needed()
        page.wait_for_function(f"mark => {marked}.includes(mark)", arg=mark)


def test_a_count_keeps_its_meaning(show, business):
    business.ok("thread", "add", "Globex party")
    business.ok("thread", "close", "OT-003", "Held")
    page = show(business)
    count = page.locator('nav a[href="#threads"] .count')
    assert count.inner_text() == "2"
    assert "Globex party" in filtered(page, "globex") and count.inner_text() == "1"


def test_a_link_leads_to_its_note_and_back_and_reload_keep_the_filter(show, business):
    business.write("memory/topics/kiln.md", "# Kiln\n\nOld\n\n## Firing times\n\nSix hours\n")
    business.append("MEMORY.md", "- Zebra: see [times](memory/topics/kiln.md#firing-times)\n")
    page = show(business)
    shown = filtered(page, "zebra")
    page.reload()
    assert page.inner_text("main") == shown
    page.get_by_role("link", name="times").click()
    playwright.expect(page.locator(":target p")).to_have_text("Six hours")
    playwright.expect(page.locator(":target")).to_be_in_viewport()
    page.go_back()
    playwright.expect(page.locator("#filter")).to_have_value("zebra")
    assert page.inner_text("main") == shown


def test_a_printout_tells_of_its_filter_and_has_the_diary_only_if_asked(show, business):
    diary = f"## Task Summary\n{NO_WRAP_UP} Globex wears me out\n"
    page = show(business.write("memory/diary/2020-02-01-session-1.md", diary))
    assert "Filtered by" not in filtered(page, "globex")
    page.emulate_media(media="print")
    assert "Filtered by “globex”" in page.inner_text("main")
    assert "wears me out" not in page.inner_text("main")
    page.emulate_media(media="screen")
    page.get_by_label("Include it in a printout").check()
    page.emulate_media(media="print")
    assert page.inner_text("main").count("wears me out") == 2


def test_tables_fit_a_phone_and_hebrew_runs_from_the_right(show, business):
    business.append("memory/sales/contacts.md", f"| {'Wolfeschlegelstein | ' * 5}\n")
    business.append("MEMORY.md", "- שלום Globex\n")
    page = show(business, viewport={"width": 320, "height": 640})
    assert page.locator(".wide").evaluate("box => box.scrollWidth <= box.clientWidth")
    assert page.locator("td").last.bounding_box()["width"] > 200
    gap_on_the_right = """line => {
        const letter = new Range();
        letter.setStart(line.firstChild, 0), letter.setEnd(line.firstChild, 1);
        return line.getBoundingClientRect().right - letter.getBoundingClientRect().right;
    }"""
    assert page.get_by_text("שלום").evaluate(gap_on_the_right) < 2
