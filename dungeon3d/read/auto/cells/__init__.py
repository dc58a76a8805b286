"""Turn shapes and colours into cells and tiles, for maps that do not dictate them."""
