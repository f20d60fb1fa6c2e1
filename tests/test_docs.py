"""Every link in the docs leads to a file, and to a heading in it."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *(page for top in ("docs", "pretrained", "data") for page in (ROOT / top).rglob("*.md"))]


def links_of(page):
    """Pairs of file and heading."""
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    return [((page.parent / path).resolve() if path else page, heading) for path, heading in links]


def headings_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_no_link_is_broken():
    links = [(page.name, *link) for page in PAGES for link in links_of(page)]
    assert len(links) > 50
    assert [link for link in links if not link[1].exists() or (link[2] and link[2] not in headings_of(link[1]))] == []


def test_every_page_and_picture_is_linked_to():
    linked = {path for page in PAGES for path, _ in links_of(page) if path != page}
    assert {path.resolve() for path in (ROOT / "docs").rglob("*.*")} - linked == set()
