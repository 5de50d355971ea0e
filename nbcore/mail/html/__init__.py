"""From HTML to the text, links and images that its reader sees."""

from nbcore.mail.html.render import read_html

__all__ = ["read_html"]
