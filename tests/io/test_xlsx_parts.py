"""Valid .xlsx files, written part by part as the standard allows, are read as it says."""

import datetime
import io
import re
import time
import tracemalloc
import zipfile
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest

from mvbounds import InputError, LimitError, read_table
from tests.helpers import file
from tests.io.test_other_programs import zipped
from tests.io.test_workbooks import predicted

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
SHEET = '<sheet name="data" sheetId="1" r:id="worksheet"/>'


def inline(text):
    return f'<c t="inlineStr"><is><t>{text}</t></is></c>'


def shared(position):
    return f'<c t="s"><v>{position}</v></c>'


def number(value):
    return f'<c s="1"><v>{value}</v></c>'


def xlsx(cells, strings=(), style=0, *, copy="", row="<row>", sheets=SHEET, **extra):
    """A column `x` of these cells beside a label. `extra` is more XML, by its place."""
    rows = "".join(f"{row}{cell}<c><v>{i % 2}</v></c></row>" for i, cell in enumerate(cells))
    before, after, styles, book = (extra.get(k, "") for k in ("before", "after", "styles", "book"))
    header = f"<row>{inline('x')}{inline('label')}</row>"
    contents = {
        "workbook": ("workbook", f"{book}<sheets>{sheets}</sheets>"),
        "worksheet": ("worksheet", f"{before}<sheetData>{header}{rows}</sheetData>{after}"),
        "sharedStrings": ("sst", "".join(f"<si>{text}</si>" for text in strings)),
        "styles": ("styleSheet", f'{styles}<cellXfs><xf/><xf numFmtId="{style}"/></cellXfs>'),
    }
    parts, types, links = {}, "", ""
    for kind, (tag, xml) in contents.items():
        path, known_as = f"xl/{kind}{copy}.xml", kind.replace("workbook", "sheet.main")
        parts[path] = f'<{tag} xmlns="{MAIN}" xmlns:r="{LINKS}">{xml}</{tag}>'
        types += f'<Override PartName="/{path}" ContentType="{TYPE}.{known_as}+xml"/>'
        links += f'<Relationship Id="{kind}" Type="{LINKS}/{kind}" Target="/{path}"/>'
    parts["[Content_Types].xml"] = f'<Types xmlns="{PACKAGE}/content-types">{types}</Types>'
    parts[f"xl/_rels/workbook{copy}.xml.rels"] = (
        f'<Relationships xmlns="{PACKAGE}/relationships">{links}</Relationships>'
    )
    return zipped(parts).getvalue()


def column(content):
    return read_table(file(content)).X["x"].tolist()


ESCAPES = {
    "two_x000D_\nlines": "two\r\nlines",
    "a_x005F_x000D_b": "a_x000D_b",
    "box005F_1": "box005F_1",
    "_xD83D__xDE00_": "😀",
    "bell_x0007_!": "bell\a!",
    "_x005F_x000D_x000D_!": "_x000D\r!",
    "=1+1": "=1+1",
}


@pytest.mark.parametrize("kind", ["shared", "inline", "formula"])
def test_escapes_are_read_in_every_kind_of_text(kind):
    cells = {
        "shared": map(shared, range(len(ESCAPES))),
        "inline": map(inline, ESCAPES),
        "formula": (f'<c t="str"><f>Z1</f><v>{text}</v></c>' for text in ESCAPES),
    }
    content = xlsx(cells[kind], [f"<t>{text}</t>" for text in ESCAPES])
    assert column(content) == list(ESCAPES.values())


def test_a_carriage_return_makes_no_class_of_its_own():
    content = xlsx(map(inline, ["early", "late_x000D_", "early_x000D_", "late"]))
    assert read_table(file(content), "x").y.tolist() == ["early", "late"] * 2


def test_escapes_are_written_back_and_text_stays_text():
    texts = [*ESCAPES, "a_x000D_" * 5_000]
    content = xlsx(map(inline, texts))
    written = predicted(file(content), read_table(file(content), features=["x"]))
    sheet = ElementTree.fromstring(zipfile.ZipFile(file(written)).read("xl/worksheets/sheet1.xml"))
    cells = [row[0] for row in sheet.iter(f"{{{MAIN}}}row")][1:]
    assert {cell.get("t") for cell in cells} == {"inlineStr"}
    assert ["".join(cell.itertext()) for cell in cells] == [
        text.replace("_xD83D__xDE00_", "😀") for text in texts
    ]


def test_rich_text_is_joined_without_its_reading_aid():
    rich = '<r><t>東</t></r><r><rPr><family val="34"/></rPr><t>京</t></r>'
    rich += '<rPh sb="0" eb="2"><t>トウキョウ</t></rPh>'
    cells = [shared(0), f'<c t="inlineStr"><is>{rich}</is></c>']
    assert column(xlsx(cells, [rich])) == ["東京", "東京"]


DAYS = [pd.Timestamp("2024-01-15"), pd.Timestamp("2023-03-15")]
SERIALS = [number(45306), number(45000)]


def test_the_parts_may_have_any_names():
    assert column(xlsx(SERIALS, style=14, copy="2")) == DAYS


@pytest.mark.parametrize("style", [27, 31, 36, 55, 58, 71, 81])
def test_east_asian_and_thai_dates_are_dates_and_come_back_so(style):
    data = read_table(file(content := xlsx(SERIALS, style=style)))
    assert data.X["x"].tolist() == DAYS
    sheet = openpyxl.load_workbook(io.BytesIO(predicted(file(content), data))).active
    assert sheet["A2"].value == datetime.datetime(2024, 1, 15)
    assert sheet.column_dimensions["A"].width > len(sheet["A2"].number_format)  # or else ####


def test_such_a_format_may_be_a_time_or_be_defined_anew():
    assert column(xlsx([number(0.375), number(0.5)], style=32)) == [9, 12]
    anew = '<numFmts><numFmt numFmtId="31" formatCode="0.0"/></numFmts>'
    assert column(xlsx(SERIALS, style=31, styles=anew)) == [45306, 45000]


def test_dates_from_1904():
    serials = [number(45306 - 1462), number(45000 - 1462)]
    assert column(xlsx(serials, style=14, book='<workbookPr date1904="true"/>')) == DAYS


@pytest.mark.parametrize(
    "extra",
    [
        {"before": '<dimension ref="A1"/>'},
        {"before": '<dimension ref="A1:"/>'},
        {"before": '<cols><col min="1" max="1" hidden="1"/></cols>', "row": '<row hidden="1">'},
        {"before": '<sheetPr synchVertical="1"/>'},
        {"after": '<pageMargins left="" right=""/>'},
        {"styles": '<fonts><font><family val="34"/></font></fonts><fills><fill/></fills>'},
    ],
    ids=lambda extra: re.findall(r"\w+", str(extra))[1],
)
def test_how_a_sheet_looks_changes_no_value(extra):
    assert column(xlsx(SERIALS, style=14, **extra)) == DAYS


def test_another_office_file_is_refused_with_a_remedy():
    document = {"[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types"/>', "a.bin": ""}
    with pytest.raises(InputError, match=r"not an \.xlsx workbook.*save as \.xlsx or CSV"):
        read_table(zipped(document))


def test_the_spaces_around_a_shared_text_count_towards_the_limit(monkeypatch):
    monkeypatch.setenv("MVBOUNDS_MAX_FILE_MIB", "1")
    with pytest.raises(LimitError):
        column(xlsx([shared(0)] * 100, [f"<t>a{' ' * 30_000}</t>"]))


def test_nor_are_they_repeated_in_merged_cells():
    merge = '<mergeCells><mergeCell ref="A2:A101"/></mergeCells>'
    content = xlsx([shared(0), *["<c/>"] * 99], [f"<t>a{' ' * 30_000}</t>"], after=merge)
    written = zipfile.ZipFile(file(predicted(file(content), read_table(file(content)))))
    assert written.getinfo("xl/worksheets/sheet1.xml").file_size < 100_000


def test_a_part_that_many_sheets_name_is_parsed_once():
    sheets = "".join(SHEET.replace("data", f"copy {i}") for i in range(2_000))
    content, start = xlsx([], sheets=sheets, after="<a/>" * 10_000), time.process_time()
    with pytest.raises(InputError, match="no table"):
        column(content)
    assert time.process_time() - start < 3


def test_the_empty_cells_of_a_row_are_not_kept():
    column(xlsx(SERIALS))  # so that its imports do not count
    content = xlsx([number(1), number(2)], after=f'<row r="9">{"<c/>" * 50_000}</row>')
    tracemalloc.start()
    column(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150 * 50_000
