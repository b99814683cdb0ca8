"""What a click costs on the server, against training 100 trees on Letter."""

import itertools
import statistics
from collections.abc import Callable, Iterator

from streamlit.testing.v1 import AppTest

import mvbounds
from benchmarks.measure import Figure, seconds
from mvbounds.paths import SITE


def figures() -> Iterator[Figure]:
    data = mvbounds.load_dataset("letter")
    training = statistics.median(seconds(lambda: mvbounds.run(data)) for _ in range(3))
    app = AppTest.from_file(SITE / "app.py", default_timeout=120)
    app.query_params["data"] = "Letter"
    app.run()
    # Every δ and size is new, so that no timed rerun finds its result in the cache.
    deltas, sizes = (0.05 - 0.001 * i for i in itertools.count(1)), itertools.count(99, -1)

    def new_delta() -> None:
        app.number_input("delta").set_value(next(deltas))

    def from_bounds() -> None:
        new_delta()
        app.switch_page("pages/bounds.py").run()

    def click(name: str, prepare: Callable[[], object]) -> Figure:
        times = []
        for _ in range(6):
            prepare()
            times.append(seconds(app.run))
            assert not app.exception
        took = statistics.median(times[1:])
        return Figure(
            f"{name} / training", took / training, f"{took:.2f} s against {training:.2f} s", 0.25
        )

    weightings = itertools.cycle(["fo", "uniform", "tnd"])
    yield click("Changing δ", new_delta)
    yield click(
        "Changing the weighting", lambda: app.button_group("weighting").set_value(next(weightings))
    )
    for page in ("errors", "weights", "sweeps", "export"):

        def switch(page: str = page) -> None:
            from_bounds()
            app.switch_page(f"pages/{page}.py")

        yield click(f"Opening the {page.title()} page", switch)
    from_bounds()
    yield click("Shrinking the ensemble", lambda: app.slider("voters").set_value(next(sizes)))
