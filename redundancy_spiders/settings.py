"""The project's Scrapy settings. `docs/settings.md` explains them."""

BOT_NAME = "redundancy-spiders"
SPIDER_MODULES = ["redundancy_spiders.spiders"]
NEWSPIDER_MODULE = "redundancy_spiders.spiders"
COMMANDS_MODULE = "redundancy_spiders.commands"
ADDONS = {"redundancy_spiders.addon.Addon": 0}

# Manners. A replay switches the waiting off for itself.
USER_AGENT = "redundancy-spiders/0.1 (a Scrapy crawler that obeys robots.txt)"
ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY = 0.5
CONCURRENT_REQUESTS_PER_DOMAIN = 2
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 1.0

# Trust. Both consoles listen on a port and run whatever code they are sent.
DOWNLOAD_VERIFY_CERTIFICATES = True
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

# Patience.
DOWNLOAD_TIMEOUT = 60
RETRY_TIMES = 3

# A summary takes the place of the log.
LOG_LEVEL = "WARNING"
RETRY_GIVE_UP_LOG_LEVEL = "INFO"

# Feeds that are moved into place on success, and jobs that resume with each item once.
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {
    "csv": "redundancy_spiders.feeds.exporters.CsvExporter",
    "json": "redundancy_spiders.feeds.exporters.JsonExporter",
    "jl": "redundancy_spiders.feeds.exporters.JsonLinesExporter",
    "jsonl": "redundancy_spiders.feeds.exporters.JsonLinesExporter",
    "jsonlines": "redundancy_spiders.feeds.exporters.JsonLinesExporter",
    "marshal": "redundancy_spiders.feeds.exporters.MarshalExporter",
    "parquet": "redundancy_spiders.feeds.exporters.ParquetExporter",
    "pickle": "redundancy_spiders.feeds.exporters.PickleExporter",
    "xlsx": "redundancy_spiders.feeds.exporters.XlsxExporter",
    "xml": "redundancy_spiders.feeds.exporters.XmlExporter",
}
FEED_STORAGES = dict.fromkeys(("", "file"), "redundancy_spiders.feeds.local.LocalFeedStorage")
EXTENSIONS = {
    "redundancy_spiders.crawling.job.Job": -10,  # It checks JOBDIR before others write there.
    "scrapy.extensions.feedexport.FeedExporter": None,
    "redundancy_spiders.feeds.crawl_output.CheckedFeedExporter": 0,
    "redundancy_spiders.feeds.local.LocalFeeds": 0,
}
ITEM_PIPELINES = {"redundancy_spiders.feeds.journal.Journal": 950}
