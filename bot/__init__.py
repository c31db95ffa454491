"""The Discord bot. Imports run cogs, ui, services, db, rules, and never back."""
