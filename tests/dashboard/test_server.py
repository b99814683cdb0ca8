import pytest

from benchmarks.mishaps import lookups
from mvbounds.dashboard.internals import privacy, server
from mvbounds.paths import SITE


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (privacy.MultiPartParser, "spool_max_size"),
        (privacy.net_util, "get_external_ip"),
        (privacy.memory_media_file_storage, "_PARTIAL_HASH_THRESHOLD"),
    ],
)
def test_a_patch_whose_target_is_gone_stops_the_dashboard(owner, name, monkeypatch):
    monkeypatch.delattr(owner, name)
    with pytest.raises(RuntimeError, match=f"{name} is gone"):
        server.adjust()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "looks_up"),
    [
        (["mvbounds", "app"], False),
        (["streamlit", "run", str(SITE / "app.py")], True),
        (["streamlit", "run", str(SITE / "app.py"), "--browser.serverAddress=a.invalid"], False),
    ],
)
def test_who_looks_up_its_address_at_a_first_websocket_from_a_proxy(command, looks_up, tmp_path):
    assert bool(lookups(command, tmp_path / "log")) == looks_up
