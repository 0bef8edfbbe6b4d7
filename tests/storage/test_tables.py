import gzip
import io

import openpyxl
import pytest
from msgspec import UNSET

from callroute import codec
from callroute.errors import CallrouteError
from callroute.messages import Hypothesis, Utterance
from callroute.storage.examples import Columns
from callroute.storage.inputs import BadLine, FileReader

EXAMPLES = [("I lost my card, help", "lost_card"), ("Send £20; now", "transfer")]
CLEAN = 'text,route\n"I lost my card, help",lost_card\nSend £20; now,transfer\n'


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(content, name="t.csv", score_typed=False, **settings):
        if isinstance(content, dict):
            workbook = openpyxl.Workbook()
            workbook.remove(workbook.active)
            for title, rows in content.items():
                sheet = workbook.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            workbook.save(name)
        else:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(FileReader(notify=read.notices.append, **settings).read(name, score_typed=score_typed))

    read.notices = []
    return read


def pairs(items):
    return [each.line if isinstance(each, BadLine) else (each.reference, each.route) for each in items]


def test_a_row_is_a_typed_example_whose_text_can_be_scored(read):
    typed = Utterance("t.csv:2", source="typed", reference=EXAMPLES[0][0], route="lost_card")
    assert read(CLEAN)[0] == typed
    assert read(CLEAN, score_typed=True)[0].nbest == [Hypothesis(typed.reference)]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("t.CSV", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        ("t.csv", CLEAN.replace("\n", "\r")),
        ("t.csv.gz", gzip.compress(CLEAN.encode())),
        ("t.csv", "Text\nExported by the contact centre,\n,\n" + CLEAN + ",\n\n"),
        ("t.csv", 'sep=;\nUtterance;Intent\nI lost my card, help;lost_card\n"Send £20; now";transfer'),
        ("t.csv", ',LABEL , Query,\n,lost_card , "I lost my card,\n help",\n,,,\n,transfer, Send £20; now,'),
        ("t.csv", 'text,route\n"I lost my card, help",lost_card\ntext,route\nSend £20; now,transfer'),
        ("t.tsv", "category\ttext\nlost_card\tI lost my card, help\ntransfer\tSend £20; now\n"),
        ("t.txt", "category\ttext\nlost_card\tI lost my card, help\ntransfer\tSend £20; now\n"),
        (
            "t.xlsx",
            {"A": [["Requests"], [], [None, "Text", "Intent"], *[[None, *each] for each in EXAMPLES], []]},
        ),
        (
            "t.xlsx",
            {
                "A": [["text", "route"], EXAMPLES[0]],
                "Empty": [],
                "B": [["intent", "query"], EXAMPLES[1][::-1]],
            },
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_a_table_as_spreadsheets_save_it_reads_like_a_clean_one(read, name, saved):
    assert pairs(read(saved, name)) == EXAMPLES
    assert read.notices == []


def test_columns_can_be_named(read):
    table = "ref,What they said,text,Queue\nr7,hello,ignored,sales\n"
    [row] = read(table, columns=Columns("what they said", "queue", "ref"))
    assert (row.id, row.reference, row.route) == ("r7", "hello", "sales")


def test_a_choice_between_columns_is_told(read):
    assert pairs(read("text,category,intent\nhi,chat,greet\n")) == [("hi", "greet")]
    assert read.notices == ["t.csv:1: the route is read from 'intent', not 'category'."]


def test_blanks_are_told_and_out_of_scope_is_the_null_route(read):
    table = "text,route\nhi,\n,sales\nweather,Out of scope\nbye,#N/A\n"
    assert pairs(read(table)) == [("hi", UNSET), ("weather", None), 5]
    assert read.notices == [
        "t.csv: rows left out for having no text: 1, the first on line 3.",
        "t.csv: rows with no route: 1, the first on line 2.",
    ]


def test_a_table_that_is_only_routed_needs_no_routes(read):
    assert pairs(read("text\nhi\n", score_typed=True)) == [("hi", UNSET)]


@pytest.mark.parametrize("route_first", [True, False])
def test_a_route_that_is_merged_down_its_examples_labels_them_all(read, route_first):
    workbook = openpyxl.Workbook()
    rows = [("route", "text"), ("card", "a"), (None, "b"), (None, None), (None, "c"), (None, "d")]
    for row in rows:
        workbook.active.append(row if route_first else row[::-1])
    workbook.active.merge_cells("A2:A5" if route_first else "B2:B5")
    workbook.save(saved := io.BytesIO())
    assert pairs(read(saved.getvalue(), "t.xlsx")) == [
        ("a", "card"),
        ("b", "card"),
        ("c", "card"),
        ("d", UNSET),
    ]


def test_numbers_in_a_workbook_read_as_shown_and_other_sheets_are_told_of(read):
    sheets = {"Notes": [["read me"]], "Data": [["text", "label"], [1471, 3.0]]}
    [row] = read(sheets, "t.xlsx")
    assert (row.id, row.reference, row.route) == ("t.xlsx[Data]:2", "1471", "3")
    assert "'Notes'" in read.notices[0]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("hello, there,sales", "more cells than the header"),
        ('"hello" there,sales', "quote is unclosed or misplaced"),
        ("a " * 1001 + ",sales", "more than 1,000 words"),
        ("a," + "b" * 513, "length <= 512"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_row_is_named_and_the_next_is_read(read, row, cause):
    bad, good = read(f"text,route\n{row}\nhi,sales\n")
    assert (bad.line, good.reference) == (2, "hi")
    assert cause in bad.cause


def test_an_unclosed_quote_says_how_much_it_swallowed(read):
    [bad] = read('text,route\n"hello,sales\nhi,sales\nbye,sales\n')
    assert (bad.line, bad.cause.endswith("lines up to 4")) == (2, True)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "hello,sales\n", "no header .* --text-column and --route-column"),
        ("t.csv", "", "no header"),
        ("t.csv", "text,route,Route\n", "two columns"),
        ("t.csv", CLEAN.encode("cp1252"), "not UTF-8"),
        ("t.csv", CLEAN.encode("utf-16"), "not UTF-8"),
        ("t.csv", "x" * 5_000_000, "over the limit"),
        ("t.xlsx", CLEAN, "not an xlsx workbook"),
        ("t.xls", CLEAN, "save it as .xlsx"),
    ],
    ids=lambda value: value[:12],
)
def test_an_unreadable_table_is_one_clear_error(read, name, content, cause):
    with pytest.raises(CallrouteError, match=cause):
        read(content, name)


DESCRIBED = (
    "text,route,Description\n"
    "hi,greet,Says hello\nhey,greet,says  hello\n,sales,Wants to buy\nbuy it,sales,\n,sales,Asks the price\n"
)


def test_each_description_of_a_route_is_one_example(read):
    assert [(each.source, each.reference, each.route) for each in read(DESCRIBED)] == [
        ("typed", "hi", "greet"),
        ("description", "Says hello", "greet"),
        ("typed", "hey", "greet"),
        ("description", "Wants to buy", "sales"),
        ("typed", "buy it", "sales"),
        ("description", "Asks the price", "sales"),
    ]
    assert len({each.id for each in read(DESCRIBED)}) == 6
    assert read.notices == []


def test_descriptions_are_no_requests_to_score_even_once_converted(read):
    requests = [("hi", "greet"), ("hey", "greet"), ("buy it", "sales")]
    assert pairs(read(DESCRIBED, score_typed=True)) == requests
    assert pairs(read(codec.encode_lines(read(DESCRIBED)), "t.jsonl", score_typed=True)) == requests


def test_descriptions_alone_are_read_and_a_column_beside_them_is_told_of(read):
    assert pairs(read("route;description\nsales;Wants to buy\n")) == [("Wants to buy", "sales")]
    assert read.notices == []
    read("said,route,description\nbuy it,sales,Wants to buy\n")
    assert read.notices == ["t.csv:1: there is no text column. If 'said' is one, use --text-column."]


def test_a_column_headed_description_may_be_named_as_the_text(read):
    [row] = read("route,description\nsales,buy it\n", columns=Columns("description"))
    assert (row.source, row.reference) == ("typed", "buy it")
