"""Archives and workbooks, built from their parts so that tests can make odd ones."""

import io
import zipfile
from datetime import datetime


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(*sheets):
    """Sheets are lists of rows, or XML. Style 1 shows a number as a date."""

    def cell(place, value):
        if isinstance(value, datetime):
            return (
                f'<c r="{place}" s="1"><v>{(value - datetime(1899, 12, 30)).total_seconds() / 86400}</v></c>'
            )
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    def row(number, values):
        cells = "".join(cell(f"{chr(65 + i)}{number}", value) for i, value in enumerate(values))
        return f'<row r="{number}">{cells}</row>'

    numbers = range(len(sheets))
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    files = {
        "_rels/.rels": "<Relationships>"
        f'<Relationship Id="w" Type="{kind}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets>'
        + "".join(f'<sheet name="s{n}" sheetId="{n + 1}" r:id="r{n}"/>' for n in numbers)
        + "</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": "<Relationships>"
        + "".join(
            f'<Relationship Id="r{n}" Type="{kind}/worksheet" Target="worksheets/{n}.xml"/>' for n in numbers
        )
        + "</Relationships>",
        "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
    }
    for n, rows in enumerate(sheets):
        data = rows if isinstance(rows, str) else "".join(row(i, values) for i, values in enumerate(rows, 1))
        files[f"xl/worksheets/{n}.xml"] = f"<worksheet><sheetData>{data}</sheetData></worksheet>"
    return zipped(files)
