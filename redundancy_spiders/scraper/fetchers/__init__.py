"""How a scraper reaches a site: one interface, with Scrapy in this process or in a child."""
