"""Whether a visitor is still connected."""

from collections.abc import Callable
from functools import partial

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


def presence() -> Callable[[], bool]:
    """A test of whether the current visitor is connected, which any thread may call later."""
    context = get_script_run_ctx()
    assert context
    return partial(runtime.get_instance().is_active_session, context.session_id)
