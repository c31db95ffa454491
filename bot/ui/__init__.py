"""What users see and press: cards, buttons, forms, autocomplete, replies and direct messages."""
