"""`scrapy diff`: the rows that were added, removed or changed between two feeds."""
