"""A campaign's own chances and acts."""
