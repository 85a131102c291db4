import re

import pytest

from tests.docs.manual import PAGES, prose


def links(page):
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", prose(page)) if "://" not in link]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for link in links(page):
        file, _, anchor = link.partition("#")
        target = PAGES[page].parent / (file or page)
        assert target.exists(), link
        assert not anchor or anchor in anchors(target.name), link


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - {link.rpartition("/")[2] for link in links("README.md")} == {"README.md"}
