"""`scrapy review`: a scraper in the browser."""
