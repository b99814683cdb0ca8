"""The lesson's toy model, frames, captions and figures."""
