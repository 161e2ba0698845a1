"""One module a page, each with a `show()`. Pages lay out what the library works out."""
