"""The painters behind make_art.py: tools first, then one module for each set of pictures."""
