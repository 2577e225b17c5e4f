"""The seam before the readers, so that a format's library is loaded only for a file of that format. See seams.py."""

from typing import TYPE_CHECKING

from ...seams import LateModule

if TYPE_CHECKING:
    from . import arff, arrays, delimited, parquet, pictures, statistics_files, workbook
else:
    arff = LateModule(".arff", __package__)
    arrays = LateModule(".arrays", __package__)
    delimited = LateModule(".delimited", __package__)
    pictures = LateModule(".pictures", __package__)
    parquet = LateModule(".parquet", __package__)
    statistics_files = LateModule(".statistics_files", __package__)
    workbook = LateModule(".workbook", __package__)
