"""The report. Pages yield blocks, which `live` draws with Streamlit and `static` writes as one HTML file."""
