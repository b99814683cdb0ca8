"""The dashboard: `streamlit run app.py`."""

from mvbounds.dashboard.internals import head_start

head_start.load_libraries()

from mvbounds.dashboard import shell  # noqa: E402

shell.run()
