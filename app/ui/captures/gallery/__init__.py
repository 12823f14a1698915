"""The gallery: review, filter, relabel, delete, export and import captures."""

from handcue.app.ui.captures.gallery.gallery import Gallery

__all__ = ["Gallery"]
