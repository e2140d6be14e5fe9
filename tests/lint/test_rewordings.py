"""How well `lost-lesson` tells a rewording from another lesson. docs/merging.md has the figures."""

import pytest

from pmm.lint.rules.history import lost_lessons
from pmm.memory.memory import open_memory

# A lesson, a rewording of it, and another lesson on its subject. All are model-written.
LESSONS = [
    (
        "The staging database is wiped every Sunday night",
        "Don't keep test data on staging over the weekend: it gets wiped on Sundays",
        "The production database is backed up hourly",
    ),
    (
        "Run migrations before seeding, or the seed fails silently",
        "Seeding needs migrations first",
        "Run the linter before each commit",
    ),
    (
        "pytest -x hides the second failure in parametrized tests",
        "Avoid `-x` with parametrized pytest runs; later failures stay hidden",
        "pytest needs -n0 to show print output",
    ),
    (
        "The client prefers phone calls to email (Why: she reads mail weekly)",
        "Ring the client rather than emailing",
        "The client's office is shut on Fridays",
    ),
    (
        "Stripe webhooks arrive out of order",
        "Never assume Stripe's webhook ordering",
        "Stripe test keys expire after 90 days",
    ),
    (
        "Cone 6 glaze runs on porcelain",
        "Porcelain + cone 6 = runny glaze",
        "Wedge the clay twice",
    ),
    (
        "npm ci fails unless the lockfile is committed",
        "Commit package-lock.json or `npm ci` breaks",
        "npm audit is noisy; ignore dev dependencies",
    ),
    (
        "Quotes over 5,000 need a second signature",
        "Get two signatures for any quote above 5,000",
        "Quotes are valid for 30 days",
    ),
    (
        "Der Kunde zahlt Rechnungen erst nach 60 Tagen",
        "Rechnungen: Kunde zahlt nach 60 Tagen",
        "Der Kunde will keine Anrufe am Montag",
    ),
    (
        "Le fatture vanno inviate entro il cinque del mese",
        "Inviare la fattura entro il cinque",
        "Il magazzino chiude alle sei",
    ),
    (
        "部署之前必须先运行数据库迁移",
        "先运行数据库迁移再部署",
        "测试环境每周日清空",
    ),
    (
        "Docker builds on M1 need --platform linux/amd64",
        "Pass --platform linux/amd64 when building images on Apple silicon",
        "Docker builds are slow without a .dockerignore",
    ),
    (
        "The printer's deadline is Thursday noon, not Friday",
        "Files go to the printer by noon on Thursday",
        "The printer wants 3 mm of bleed",
    ),
    (
        "Use uv, not pip",
        "Install packages with uv instead of pip",
        "Use ruff, not black",
    ),
    (
        "Timestamps in the export are UTC although the header says local, which cost us a "
        "whole afternoon of reconciling in March",
        "Export timestamps are UTC",
        "The export drops rows with commas in the name",
    ),
    (
        "Newsletter opens drop sharply when sent on Mondays",
        "Don't send the newsletter on a Monday",
        "Newsletter subject lines should be under 40 characters",
    ),
    (
        "The API rate limit is 100 requests a minute per key",
        "Each API key gets 100 req/min",
        "API keys are rotated every quarter",
    ),
    (
        "Grant reports must cite the award number on every page",
        "Put the award number in the grant report's footer",
        "Grant budgets can't include travel",
    ),
    (
        "Safari ignores the lazy loading attribute on iframes",
        "iframes don't lazy-load in Safari",
        "Safari blocks third-party cookies",
    ),
    (
        "Book the van at least two weeks ahead in summer",
        "Summer van hire sells out: reserve a fortnight early",
        "The van takes diesel",
    ),
    (
        "Never force-push to main",
        "Main must not be force pushed",
        "Tag releases from main",
    ),
    (
        "The accountant wants receipts as PDFs, one per file",
        "Send receipts to the accountant as separate PDF files",
        "The accountant is away in August",
    ),
    (
        "Cache keys must include the locale",
        "Add the locale to every cache key",
        "Clear the cache after changing the theme",
    ),
    (
        "Workshops longer than three hours get poor feedback",
        "Keep sessions under 3h; people rate long ones badly",
        "Workshops need a projector with HDMI",
    ),
]


@pytest.mark.parametrize(
    ("layout", "accepted", "told_apart"),
    [("- {}\n- Zebra crossing\n", 22, 22), ("- Zebra crossing\n- {}\n", 18, 24)],
    ids=["in place", "elsewhere"],
)
@pytest.mark.slow
def test_the_published_figures_hold(project, layout, accepted, told_apart):
    def is_lost(new):
        project.write("MEMORY.md", layout.format(new))
        return bool(lost_lessons(open_memory(str(project.path), "HEAD")))

    verdicts = []
    for old, rewording, other in LESSONS:
        project.write("MEMORY.md", f"- {old}\n- Zebra crossing\n").commit()
        verdicts.append((not is_lost(rewording), is_lost(other)))
    assert [sum(column) for column in zip(*verdicts, strict=True)] == [accepted, told_apart]
