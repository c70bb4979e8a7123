"""One module per page, each with a `PAGE`. The summary pages use no Streamlit, so that they can be written as HTML."""
