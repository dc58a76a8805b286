"""The placement of scatter: a theme's props, litter, pendants, banners, sconces and trees."""
