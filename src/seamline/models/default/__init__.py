"""The default essay model: closed-form heads, with gaming ruled out before and after them."""
