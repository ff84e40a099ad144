"""The browser table: rooms on a small server, and the page in `static`."""
