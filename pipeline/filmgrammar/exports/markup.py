"""XML as text, which for thousands of shots is several times quicker than a tree of elements."""

from html import escape

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def element(tag: str, /, *children: str, **attributes: object) -> str:
    """`children` are markup, from this function or from `fields`."""
    said = "".join([f' {name}="{escape(str(value))}"' for name, value in attributes.items()])
    return f"<{tag}{said}>{''.join(children)}</{tag}>\n" if children else f"<{tag}{said}/>\n"


def fields(**texts: object) -> str:
    """An element that holds only text, for each argument."""
    return "".join([f"<{tag}>{escape(str(text), False)}</{tag}>" for tag, text in texts.items()])
