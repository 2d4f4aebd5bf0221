"""What the commands share. Scrapy would take a base class in `commands/` for a command."""
