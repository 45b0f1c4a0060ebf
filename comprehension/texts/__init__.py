"""A teacher's texts: adding, linking, reviewing and publishing them."""
