"""Walks an HTML document and writes down what is visible."""

from selectolax.lexbor import LexborHTMLParser

from nbcore.mail.passage import Passage


def read_html(source: str) -> Passage:
    tree = LexborHTMLParser(source)
    tree.strip_tags(["style", "script", "title"])
    for block in tree.css("p,div,br,td,li,h1,h2,h3"):
        block.insert_after(" ")
    return Passage(" ".join(tree.text().split()))
