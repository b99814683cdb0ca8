"""The vote that was chosen last is the one on Export, by any route and after a reload."""

from playwright.sync_api import expect

import mvbounds
from mvbounds.reporting.statements import guarantees
from scripts.browser_harness import settle
from tests.browser.test_app import choose, main, open_page


def promise(page):
    settle(page)
    return page.locator(".st-key-statement").inner_text().strip()


def take_away(page):
    page.get_by_role("button", name="Take this vote away").click()
    expect(page).to_have_title("Export · mvbounds")
    return promise(page)


def test_the_last_choice_is_in_the_link_and_survives_other_pages(page, url):
    result = mvbounds.run("breast_cancer", 9)
    tightest = guarantees.promise(result.certificate("tightest"))
    page.goto(f"{url}/tighten?data=Breast+cancer&voters=9")
    assert (promise(page), take_away(page)) == (tightest, tightest)
    assert "method=Tightest" in page.url
    open_page(page, "Bounds")
    open_page(page, "Export")
    assert promise(page) == tightest
    page.reload()
    assert promise(page) == tightest

    open_page(page, "Bounds")
    expect(page.get_by_text("Quote the lowest bound")).to_be_hidden()
    page.get_by_text("All bounds and weightings").click()
    page.get_by_text("Quote the lowest bound").click()
    settle(page)
    page.get_by_text("All bounds and weightings").click()
    quoted = guarantees.promise(result.certificate("tnd", quote=["fo", "c2", "tnd"]))
    expect(main(page)).to_contain_text(quoted)
    open_page(page, "Export")
    assert promise(page) == quoted != tightest
    page.reload()
    assert promise(page) == quoted
    open_page(page, "Tighten")
    assert take_away(page) == tightest
    open_page(page, "Bounds")
    assert take_away(page) == quoted


def test_a_choice_replaces_an_earlier_one_by_any_route(page, url):
    result = mvbounds.run("breast_cancer", 9)
    page.goto(f"{url}/export?data=Breast+cancer&voters=9&weighting=FO&tightest=true")
    assert promise(page) == guarantees.promise(result.certificate("fo", quote=["fo", "c2", "tnd"]))
    open_page(page, "Bounds")
    page.get_by_text("Uniform", exact=True).first.click()
    settle(page)
    for quote in (None, ["fo", "c2", "tnd"]):
        around = ["All bounds and weightings"] if quote else []  # once off, the toggle is gone
        for toggle in (*around, "Quote the lowest bound", *around):
            page.get_by_text(toggle).click()
            settle(page)
        expected = guarantees.promise(result.certificate("uniform", quote=quote))
        expect(main(page)).to_contain_text(expected)
        open_page(page, "Data")
        open_page(page, "Export")
        assert promise(page) == expected
        choose(page, "Method", "Cross-fit")
        expect(main(page)).to_contain_text(guarantees.promise(result.certificate("cross_fit")))
        open_page(page, "Bounds")
        assert promise(page) == expected
