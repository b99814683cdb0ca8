import pytest

from mvbounds import InputError, read_rows, read_table
from tests.helpers import file


def test_utf_16_with_a_stray_byte_is_refused_and_not_misread():
    with pytest.raises(InputError, match="Set the encoding"):
        read_table(file("âge,y\n1,a\n2,b\n".encode("utf-16") + b"\n"))


def table(classes):
    return "x,kind\n" + "".join(f"0.{i},{classes[i % 2]}\n" for i in range(20))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("classes", [["否", "是"], ["Kraków", "Łódź"], ["да", "нет"], ["5€", "é"]])
def test_unicode_without_a_mark_keeps_its_letters(classes, encoding):
    data = read_table(file(table(classes).encode(encoding)), "kind")
    assert data.classes.tolist() == classes
    assert not any("Windows-1252" in note for note in data.notes)


@pytest.mark.parametrize("classes", [["no", "yes"], ["5€", "é"]])
def test_padding_with_zero_bytes_is_dropped(classes):
    padded = table(classes).replace("\n", "\0\0\0\n")
    lightly = table(classes).replace("\n", "\0\0\0\n", 2)
    assert read_table(file(lightly.encode()), "kind").classes.tolist() == classes
    if padded.isascii():  # so many zero bytes that chardet takes it for no text
        with pytest.raises(InputError, match="Set the encoding"):
            read_table(file(padded.encode()), "kind")
    else:
        assert read_table(file(padded.encode()), "kind").classes.tolist() == classes
    assert (
        read_table(file(padded.encode("cp1252")), "kind", encoding="cp1252").classes.tolist()
        == classes
    )


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_be_in_the_last_row(encoding):
    rows = "".join(f"0.{i},{'ab'[i % 2]}\n" for i in range(40_000))
    data = read_table(file(f"x,kind\n{rows}1.5,é\n".encode(encoding)), "kind")
    assert data.classes.tolist() == ["a", "b", "é"]


def test_a_late_dash_and_euro_are_read_as_the_note_says():
    rows = "".join(f"0.{i},{'éb'[i % 2]}\n" for i in range(40_000))
    data = read_table(file(f"x,class\n{rows}1.5,5–9 €\n".encode("cp1252")))
    assert data.classes.tolist() == ["5–9 €", "b", "é"]
    assert any("Windows-1252" in note for note in data.notes)
    assert data.findings == ()


def test_another_script_is_shown_garbled_until_its_encoding_is_named():
    content = table(["否", "是"]).encode("gbk")
    [note] = [note for note in read_table(file(content), "kind").notes if "encoding" in note]
    assert "gives “0.0,·ñ”. If that is garbled, set “encoding”" in note
    named = read_table(file(content), "kind", encoding="gbk")
    assert named.classes.tolist() == ["否", "是"]
    assert not any("encoding" in note for note in named.notes)


@pytest.mark.parametrize(
    ("encoding", "last"),
    [(None, b"\xc3"), ("utf-8", b"\xed\xa0\x80"), ("utf-8", b"\xc0\xaf"), ("ascii", b"a")],
)
def test_text_that_only_resembles_its_encoding_is_refused(encoding, last):
    """Cut inside a letter, a lone surrogate, an overlong slash, and UTF-8 that is called ASCII."""
    with pytest.raises(InputError, match="is not text in the encoding"):
        read_table(file(table(["sí", "no"]).encode() + b"2," + last), encoding=encoding)


@pytest.mark.parametrize("encoding", ["ascii", "utf-8"])
def test_new_rows_are_checked_against_the_encoding_given_in_training(encoding):
    data = read_table(file(b"town,kind\nRome,a\nBonn,b\n"), "kind", encoding=encoding)
    with pytest.raises(InputError, match=f"“{encoding}”: line 3 has the byte 0xf6"):
        read_rows(file("town\nRome\nKöln\n".encode("cp1252")), data)
