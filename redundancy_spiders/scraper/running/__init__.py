"""`scrapy run`: many scrapers at once, each with its newest whole feed and its changes."""
