"""`scrapy export`: writing a wrapper as a spider, from the templates."""
