"""How each news database lays out a download of many articles, and the splitter that they share."""
