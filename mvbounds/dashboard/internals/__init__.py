"""All that relies on Streamlit's internals. The browser tests check it when the pins are raised."""
