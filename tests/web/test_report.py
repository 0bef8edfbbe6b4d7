import pytest
from msgspec import UNSET
from msgspec.structs import replace

from callroute.evaluation.report import Confusion, Mistake, evaluate
from callroute.web.report import render
from tests.browser import MARKUP, chromium, visit
from tests.builders import traffic
from tests.decisions import decision


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def report(router):
    return evaluate(router, traffic(400, seed=7))


@pytest.fixture
def opened(browser, tmp_path):
    def open_report(report):
        path = tmp_path / "report.html"
        path.write_bytes(render(report).encode())
        return visit(browser, path.as_uri(), offline=True)

    return open_report


def plotted(page, chart):
    return page.evaluate("id => document.getElementById(id).data.map(({x, y}) => ({x, y}))", chart)


def test_the_page_shows_the_report_with_no_network(report, opened):
    with opened(report) as page:
        assert f"{report.route.error:.1f}%" in page.inner_text(".tiles")
        routes, words = plotted(page, "reliability")
        assert routes["y"] == [each.accuracy for each in report.reliability]
        assert words["x"] == [each.confidence for each in report.word_reliability]
        curve, allowed, chosen = plotted(page, "curve")
        assert curve["y"] == [point.misroutes for point in report.curve]
        assert allowed["y"] == [5, 5]
        assert chosen == {"x": [pytest.approx(report.route.accepted)], "y": [report.route.misroutes]}
        assert len(plotted(page, "plane")[1]["x"]) == sum(not point.right for point in report.plane)
        assert page.locator("#plane .scatterlayer .point").count() == len(report.plane)
        assert page.locator("#confusions tbody tr").count() == len(report.confusions) > 0
        assert page.locator("#mistakes tbody tr").count() == len(report.mistakes) > 0

        page.click("#routes th:nth-child(2)")
        by_calls = sorted((result.calls for result in report.routes), reverse=True)
        assert page.locator("#routes td:nth-child(2)").all_inner_texts() == list(map(str, by_calls))


def test_markup_stays_text(report, opened):
    marked = replace(
        report,
        routes=[replace(report.routes[0], route=MARKUP)],
        sources={MARKUP: report.route},
        confusions=[Confusion(MARKUP, MARKUP, 1)],
        mistakes=[Mistake(decision(MARKUP, MARKUP, text=MARKUP), MARKUP, MARKUP)],
    )
    with opened(marked) as page:
        assert page.inner_text("body").count(MARKUP) == 9
        assert page.locator("img, b").count() == 0


@pytest.mark.parametrize(
    ("labels", "charts"),
    [
        ({"route": UNSET}, ["reliability"]),
        ({"route": None, "reference": None}, ["curve", "plane"]),
        ({"reference": None, "nbest": []}, ["reliability", "curve"]),
    ],
)
def test_what_was_not_measured_is_left_out(router, opened, labels, charts):
    with opened(evaluate(router, [replace(each, **labels) for each in traffic(20)])) as page:
        assert page.eval_on_selector_all(".js-plotly-plot", "all => all.map(({id}) => id)") == charts
        assert "None" not in page.inner_text("body")
