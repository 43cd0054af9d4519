import shutil

import lxml.html
import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

from sumcomp import Document

HOSTILE = (
    "The <script>document.title='run'</script> tag, <img src=x> and [a link](javascript:x) "
    "stay *plain* &amp; `safe` \x1b[2J."
)


@pytest.fixture(scope="module")
def result(model, articles):
    results = (model.summarize(articles, words=words) for words in range(70, 40, -3))
    return next(each for each in results if "[-" in each.show_cuts())


@pytest.fixture(scope="module")
def hostile(model):
    document = Document("<b>id</b>", HOSTILE, title="</title><i>title</i>")
    return model.summarize([document], query="<u>which</u> tag?")


@pytest.fixture(scope="module")
def browser():
    path = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if path is None:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )


@pytest.fixture
def show(browser, tmp_path):
    def show(result, **options):
        (tmp_path / "report.html").write_text(result.to_html(), "utf-8")
        page = browser.new_page(**options)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    return show


def assert_shows_passage(page, result, number):
    sentence = result.sentences[number - 1]
    source = result.documents[sentence.document].text
    target = page.locator(":target")
    assert target.locator("mark").all_text_contents() == [source[a:b] for a, b in sentence.spans]
    assert 0 <= target.bounding_box()["y"] < page.viewport_size["height"]


def test_a_click_goes_to_the_passage(show, result):
    page = show(result)
    page.locator(".summary a").last.click()
    assert_shows_passage(page, result, len(result.sentences))
    deleted = [
        text.strip() for each in result.sentences for text, kept in result.pieces(each) if not kept
    ]
    assert page.locator("li del").all_text_contents() == deleted != []
    assert page.locator(".pattern").count() == sum(len(s.patterns) for s in result.sentences) > 0
    assert (
        page.locator("dd a[href^='#source']").count()
        == sum(len(s.agreeing) for s in result.sentences)
        > 0
    )
    assert page.evaluate("performance.getEntriesByType('resource').length") == 0


def test_the_keyboard_goes_there_and_back(show, result):
    page = show(result)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert_shows_passage(page, result, 2)
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert page.locator(":target").get_attribute("id") == "sentence-2"


def test_a_phone_in_dark_mode(show, result):
    page = show(result, viewport={"width": 360, "height": 640}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    paper, ink = (
        sum(map(int, page.evaluate(f"getComputedStyle(document.body).{name}")[4:-1].split(",")))
        for name in ("backgroundColor", "color")
    )
    assert paper < 150 and ink > 600
    page.locator(".summary a").last.click()
    assert_shows_passage(page, result, len(result.sentences))


def test_markup_in_a_source_stays_text_in_the_browser(show, hostile):
    page = show(hostile)
    assert page.locator("script, img, i, u, article b").count() == 0
    assert page.locator(".cut").text_content() == HOSTILE


def test_markup_in_a_source_stays_text_in_markdown_and_terminals(hostile):
    page = lxml.html.fromstring(
        MarkdownIt("gfm-like", {"linkify": False}).render(hostile.to_markdown())
    )
    assert {element.tag for element in page.iter()} == {"div", "p", "strong", "ol", "li"}
    assert page[0].text.startswith(HOSTILE.split("\x1b")[0])
    assert "\x1b" not in hostile.show_cuts()


def test_each_sentence_has_its_citation(result):
    body, _, notes = result.to_markdown().split("\n\n")
    for number, (sentence, note) in enumerate(
        zip(result.sentences, notes.split("\n"), strict=True), 1
    ):
        assert f"{sentence.text} [{number}]" in body
        assert note.startswith(f"{number}. ") and f"characters {sentence.spans[0][0]}–" in note


def test_two_results_in_a_notebook_share_no_anchor(result, hostile):
    first, second = (lxml.html.fromstring(each._repr_html_()) for each in (result, hostile))
    assert first.xpath("//del") and "<html" not in result._repr_html_()
    assert {link[1:] for link in first.xpath("//@href")} <= set(first.xpath("//@id"))
    assert not set(first.xpath("//@id")) & set(second.xpath("//@id"))


def test_dropped_sentences_are_shown_as_cuts(model):
    result = model.compress("The river rose quickly overnight. Nobody came.", sentences=1)
    assert result.show_cuts() == "The river rose quickly overnight.\n[-Nobody came.-]"
