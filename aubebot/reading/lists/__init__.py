"""Lists of sources and of sites, as people keep them."""
