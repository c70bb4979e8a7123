"""Keeps an address on the same person when a late file shifts the ids."""

import streamlit as st

from calltide.report.blocks import Blocks, notice
from calltide.report.results import Results
from calltide.report.wording import as_id

# The salt never leaves the file, so the browser's history gives no number away.
MARKS = "select subscriber_id, sha256(salt || number)[:16] as mark from subscribers, internal.link_salt"


def follow_person(results: Results) -> Blocks:
    """`who` is an id with its person's mark. While `id` is that id, the mark says whom the page is about."""
    wanted = as_id(st.query_params.get("id", ""))
    if wanted is None:
        return
    marked_id, _, mark = st.query_params.get("who", "").partition("-")
    person = results.one(f"from ({MARKS}) where subscriber_id = $id", id=wanted)
    if marked_id == str(wanted) and person.get("mark") != mark:
        person = results.one(f"from ({MARKS}) where mark = $mark", mark=mark)
        if not person:
            st.query_params.from_dict({"id": "0"})
            yield notice("The person that this address was about is not in this file.")
    if person:
        st.query_params.update(id=person["subscriber_id"], who=f"{person['subscriber_id']}-{person['mark']}")
