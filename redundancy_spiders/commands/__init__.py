"""The commands that this project adds to `scrapy`. Each imports its heavy parts in its run."""
