"""The shell, the sidebar, the job pool and safe text: the only Streamlit in the package."""
