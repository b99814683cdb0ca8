import pytest

from mvbounds.dashboard.internals import server


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (server.MultiPartParser, "spool_max_size"),
        (server.net_util, "get_external_ip"),
        (server.memory_media_file_storage, "_PARTIAL_HASH_THRESHOLD"),
    ],
)
def test_a_patch_whose_target_is_gone_stops_the_dashboard(owner, name, monkeypatch):
    monkeypatch.delattr(owner, name)
    with pytest.raises(RuntimeError, match=f"{name} is gone"):
        server.adjust()
