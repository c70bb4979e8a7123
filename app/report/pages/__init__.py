"""One module per page, each with a `PAGE`. The summary pages use no Streamlit, so they can be HTML too."""
