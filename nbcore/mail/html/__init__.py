"""From HTML to the text, links and images that its reader sees."""

from nbcore.mail.html.render import Page, read_html

__all__ = ["Page", "read_html"]
