import pytest

from mvbounds import InputError, read_table
from tests.helpers import file


def test_utf_16_with_a_stray_byte_is_refused_and_not_misread():
    with pytest.raises(InputError, match="Set the encoding"):
        read_table(file("âge,y\n1,a\n2,b\n".encode("utf-16") + b"\n"))
