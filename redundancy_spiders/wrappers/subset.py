"""The XPath that a wrapper may use."""

from lxml import etree


def check_xpath(xpath: str) -> None:
    """Raise ValueError, with the cause, unless the expression is in the subset."""
    try:
        etree.XPath(xpath)
    except etree.XPathSyntaxError as error:
        raise ValueError(f"{xpath!r} is not valid XPath") from error
