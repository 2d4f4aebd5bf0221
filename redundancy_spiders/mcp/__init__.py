"""`scrapy mcp`: a `Scraper` for an agent, by the Model Context Protocol."""
