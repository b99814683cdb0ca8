import subprocess
import sys

import cloudpickle

from mvbounds.io.plugin import load_plugin

PLUGIN = """import mvbounds
import beside_the_plugin
rule = mvbounds.BoundRule("mine", lambda evidence, delta: beside_the_plugin.half())
"""


def test_a_plugin_can_import_a_file_beside_it_and_workers_get_that_too(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "beside_the_plugin.py").write_text("def half():\n    return 0.5\n")
    (tmp_path / "plugin.py").write_text(PLUGIN)
    [rule] = load_plugin(tmp_path / "plugin.py")
    worker = "import pickle, sys; print(pickle.load(sys.stdin.buffer)(None, None))"
    sent = cloudpickle.dumps(rule.formula.formula)
    assert subprocess.check_output([sys.executable, "-c", worker], input=sent).strip() == b"0.5"
