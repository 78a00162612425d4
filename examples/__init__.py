"""Examples of bringing your own game. Nothing in the product imports them."""
