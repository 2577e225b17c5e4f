"""Formats that are recognised only to be refused by name, with how to convert them."""

from typing import NamedTuple

from ...language import N_
from ...notices import Refusal
from .formats import Test, holds, starts
from .raw_file import RawFile


class Foreign(NamedTuple):
    tests: tuple[Test, ...]  # any of them recognises it
    wording: str


def named(*suffixes: str) -> Test:
    """For files whose first bytes do not tell."""
    return lambda source: source.suffix in suffixes


FOREIGN = (
    Foreign(
        (starts(rb"RD[ABX][23]\n|[XB]\n\0\0\0[\x02\x03]|A\n[23]\n\d{6}\n\d{6}\n"), named(".rds", ".rda", ".rdata")),
        N_("It is an R data file (.rds, .RData), which cannot be read. In R, save the table with write.csv."),
    ),
    Foreign(
        (starts(rb"\x80[\x02-\x05]"), named(".pkl", ".pickle", ".joblib", ".pt", ".pth")),
        N_(
            "It is a Python pickle, which is never read, since that could run code. If you trust it, load it in "
            "Python and save the table with to_csv or numpy.savez."
        ),
    ),
    Foreign(
        (starts(rb"MATLAB 7\.\d MAT"),),
        N_("It is a MATLAB 7.3 file (HDF5), which cannot be read. In MATLAB, save it again with the option -v7."),
    ),
    Foreign(
        (starts(rb"\x89HDF\r\n|CDF[\x01\x02\x05]"),),
        N_("It is an HDF5 or NetCDF file, which cannot be read. Save its arrays with numpy.savez, or as CSV."),
    ),
    Foreign(
        (starts(rb"ARROW1\0|FEA1\0"),),
        N_("It is a Feather (Arrow) file, which cannot be read. Save the table as Parquet or CSV."),
    ),
    Foreign(
        (starts(rb"SQLite format 3\0"),),
        N_("It is an SQLite database, which cannot be read. Export one of its tables as CSV."),
    ),
    Foreign(
        (starts(rb"\0\x01\0\0Standard (Jet|ACE) DB"),),
        N_("It is an Access database, which cannot be read. Export one of its tables as a workbook or CSV."),
    ),
    Foreign(
        (holds(r"project\.json"),),
        N_("It is a genclf project, not a table. Open it by itself, under a name that ends in .genclf."),
    ),
    Foreign(
        (starts(rb'(\xef\xbb\xbf)?\s*+((\[\s*+)*+\{\s*+"[^"\n]*+"\s*+:|\[\s*+\[\s*+[-\d"])'),),
        N_("It is a JSON file, which cannot be read as a table. Convert it to CSV, as with read_json in pandas."),
    ),
    Foreign(
        (starts(rb"(?i)(\xef\xbb\xbf)?\s*+<(\?xml\s|!doctype html|html[\s>]|table[\s>])"),),
        N_(
            "It is a web page or an XML file, which cannot be read. Download the data file itself, or open this one "
            "in a spreadsheet and save it as CSV."
        ),
    ),
    Foreign(
        (
            holds(r"word/document\.xml|ppt/presentation\.xml"),
            starts(rb"\{\\rtf|PK.{28}mimetypeapplication/vnd\.oasis\.opendocument\.(text|presentation)"),
            named(".doc", ".ppt"),
        ),
        N_(
            "It is a Word document, a presentation or the like, which cannot be read. Copy its table and paste it "
            "into the window, or into a spreadsheet."
        ),
    ),
    Foreign(
        (starts(rb"%PDF-\d"),),
        N_("It is a PDF document, which cannot be read. Copy its table into a spreadsheet, and save that as CSV."),
    ),
    Foreign(
        (holds(r"Index/.*\.iwa"),),
        N_("It is a Numbers or other iWork document, which cannot be read. Export it to Excel or CSV."),
    ),
    Foreign(
        (named(".jmp"),),
        N_("It is a JMP table, which cannot be read. In JMP, export it as CSV or as a workbook."),
    ),
    Foreign(
        (named(".mtw", ".mpj", ".mwx", ".mpx"),),
        N_("It is a Minitab file, which cannot be read. In Minitab, save the worksheet as CSV or as a workbook."),
    ),
    Foreign(
        (starts(rb"\0{12}\xc2\xea\x81\x63|\*\*COMPRESSED\*\* "),),
        N_("It is a SAS catalog or CPORT file, which cannot be read. In SAS, save the table as .sas7bdat or CSV."),
    ),
    Foreign(
        (starts(rb".{8}ENCRYPTEDSAV"),),
        N_("It is protected by a password. Save a copy without the password, and open that."),
    ),
    Foreign(
        (starts(rb"Rar!\x1a\x07"),),
        N_("It is a RAR archive (.rar), which cannot be read. Unpack it, and open what it holds."),
    ),
    Foreign(
        (starts(rb"7z\xbc\xaf\x27\x1c"),),
        N_("It is a 7-Zip archive (.7z), which cannot be read. Unpack it, and open what it holds."),
    ),
    Foreign(
        (starts(rb".{257}ustar(\0|  \0)"),),
        N_("It is a tar archive (.tar), which cannot be read. Unpack it, and open what it holds."),
    ),
    Foreign(
        (starts(rb"BZh[1-9]1AY&SY|\xfd7zXZ\0|\x28\xb5\x2f\xfd|\x1f\x9d"),),
        N_("It is compressed as .bz2, .xz, .zst or .Z, which cannot be read. Unpack it, and open what it holds."),
    ),
    Foreign(
        (
            starts(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM.{4}\0{4}.{2}\0\0|II\*\0|MM\0\*|RIFF.{4}WEBP|.{4}ftypheic"),
            named(".pgm", ".ppm", ".pbm"),
        ),
        N_(
            "It is a single picture, not a table. To classify pictures, put them in a folder for each class, and "
            "open the folder that holds those."
        ),
    ),
)


def check_not_foreign(source: RawFile) -> None:
    for foreign in FOREIGN:
        if any(recognises(source) for recognises in foreign.tests):
            raise Refusal("other-format", foreign.wording)
