"""The dashboard: `streamlit run app.py`."""

from mvbounds.dashboard import shell

shell.run()
