"""The game itself: pure functions and immutable values, with the dice passed in."""
