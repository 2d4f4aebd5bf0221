"""What the tests share: a loopback web server and a runner for the `scrapy` command."""
