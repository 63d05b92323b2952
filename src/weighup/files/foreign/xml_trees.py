"""XML, within limits."""

import io
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from weighup.errors import InputError
from weighup.files.limits import MOST_DEPTH, MOST_ELEMENTS


def parse_xml(data: bytes) -> Element:
    """The top element, with no namespaces in its tags."""
    depth = 0
    try:
        for count, (event, element) in enumerate(
            iterparse(io.BytesIO(data.lstrip()), events=("start", "end"))
        ):
            depth += 1 if event == "start" else -1
            if depth > MOST_DEPTH or count > 2 * MOST_ELEMENTS:
                raise InputError(f"exceeds the limit of {MOST_DEPTH} levels or {MOST_ELEMENTS:,} elements")
            element.tag = element.tag.rpartition("}")[2]
    except DefusedXmlException:
        raise InputError("declares XML entities, which can expand past any limit and are not read") from None
    except InputError:
        raise
    except (ParseError, LookupError, ValueError) as error:
        raise InputError(f"not valid XML: {error}") from None
    return element  # type: ignore[no-any-return]
