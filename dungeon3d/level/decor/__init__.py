"""Where a theme scatters its props, banners, sconces and trees."""
