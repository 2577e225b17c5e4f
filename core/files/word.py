"""A Word file: its page, styles, pictures and properties. content/word.py writes what is on the pages."""

from __future__ import annotations

import io
from collections.abc import Collection, Mapping
from functools import partial

import docx
from docx.document import Document
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Length, Mm, Pt

from ..content.elements import Content, Illustration
from ..content.mathml import xml_safe
from ..content.word import TEXT_WIDTH, WordBody, field, paragraph, run
from ..language import language
from ..resources import RESOURCES

A4 = (Mm(210), Mm(297))
FIGURE_SCALE = 0.8  # of the size at which it was drawn, which leaves its type a little smaller than the text's
TALLEST_FIGURE = Mm(110)

_NAMESPACES = nsdecls("w", "m")
# Without a compatibility mode, Word opens the file in the mode of Word 2007.
_SETTINGS = """
<w:compat>
  <w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/>
</w:compat>
<m:mathPr><m:mathFont m:val="Cambria Math"/><m:dispDef/></m:mathPr>
"""


def docx_bytes(title: str, sections: Mapping[str, Content], new_pages: Collection[str]) -> bytes:
    document = _blank_document(title)
    body = WordBody(partial(_drawing, document))
    parts = [paragraph(run(title), "Title")]
    parts += [body.section(name, content, name in new_pages) for name, content in sections.items()]
    # The body is parsed whole and takes the template's place: lxml is very slow to move a long table into a tree.
    page_settings = document.sections[0]._sectPr.xml
    root = parse_xml(f"<w:document {_NAMESPACES}><w:body>{''.join(parts)}{page_settings}</w:body></w:document>")
    for number, picture in enumerate(root.xpath("//wp:docPr"), 1):
        picture.set("id", str(number))  # Word wants each to have its own
    document.part._element = root
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _blank_document(title: str) -> Document:
    """python-docx's template, with our page and styles, and without the template's own author, dates and thumbnail."""
    document = docx.Document()
    document.styles.element[:] = parse_xml((RESOURCES / "word" / "styles.xml").read_bytes())
    document.settings.element[:] = _parsed(_SETTINGS)
    for relationships in (document.part.rels, document.part.package.rels):
        for key, relationship in list(relationships.items()):
            if not relationship.reltype.endswith(("/officeDocument", "/styles", "/settings", "/core-properties")):
                del relationships[key]

    properties = document.core_properties
    properties._element.clear()
    properties.title = xml_safe(title)[:255]  # the most that it may have
    properties.language = "zh-CN" if language() == "zh" else "en-GB"

    section = document.sections[0]
    section.page_width, section.page_height = A4
    margin = Length((A4[0] - Pt(TEXT_WIDTH)) // 2)
    section.left_margin = section.right_margin = margin
    section.top_margin = section.bottom_margin = Mm(20)
    section.footer_distance = Mm(10)
    section.footer.paragraphs[0]._element.extend(_parsed(field("PAGE", "1")))
    return document


def _drawing(document: Document, illustration: Illustration) -> str:
    _key, image = document.part.get_or_add_image(io.BytesIO(illustration.png))
    scale = min(FIGURE_SCALE, Pt(TEXT_WIDTH) / image.width, TALLEST_FIGURE / image.height)
    picture = document.part.new_pic_inline(io.BytesIO(illustration.png), Length(round(scale * image.width)))
    picture.docPr.set("descr", xml_safe(illustration.title))  # for screen readers
    return f"<w:r><w:drawing>{picture.xml}</w:drawing></w:r>"


def _parsed(xml: str) -> list[BaseOxmlElement]:
    return list(parse_xml(f"<w:body {_NAMESPACES}>{xml}</w:body>"))
