"""The browser table as a static site, where one person plays bots with no server."""

from rummy_app.site.export import export_site

__all__ = ["export_site"]
