"""Bringing mail in: choosing it, previewing its folders, and reporting what arrived."""
