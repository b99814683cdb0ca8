"""A frame or an array in, a Plotly figure out."""
