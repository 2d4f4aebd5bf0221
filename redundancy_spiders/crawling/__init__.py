"""The Scrapy components behind the spiders: fetching, replay, jobs and the closing summary."""
