"""Preference studies on the web: the database, its migrations, and the server."""
