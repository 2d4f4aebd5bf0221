"""`scrapy merge`: the feeds of several sites as one row per entity."""
