"""Workbooks for the tests."""

from io import BytesIO

import openpyxl


def workbook(**sheets):
    """Each sheet is given as its rows."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def workbook_bytes(**sheets):
    workbook(**sheets).save(data := BytesIO())
    return data.getvalue()
