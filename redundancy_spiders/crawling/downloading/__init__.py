"""What stands between a request and the site: guards, robots.txt, pacing and replay."""
