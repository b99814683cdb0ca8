import sys

from benchmarks.measure import misses_a_target

# Streamlit's AppTest replaces __main__ in this way, and no process can be spawned after that.
BENCHMARK = """
import sys, types
from benchmarks.measure import Figure

def figures():
    sys.modules["__main__"] = types.ModuleType("app")
    yield Figure("Too slow", 3, most=2)
    yield Figure("Fast enough", 1, most=2)
"""


def test_a_benchmark_reports_a_miss_and_leaves_the_runner_alone(tmp_path, monkeypatch, capfd):
    (tmp_path / "toy_benchmark.py").write_text(BENCHMARK)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "__main__", main := type(sys)("runner"))
    assert misses_a_target("toy_benchmark")
    assert sys.modules["__main__"] is main
    assert ["MISSED" in line for line in capfd.readouterr().out.splitlines()] == [True, False]
