"""A campaign as a whole: its GMs, places, record and files."""
