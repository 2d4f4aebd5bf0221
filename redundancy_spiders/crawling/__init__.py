"""What the spiders need: walking a list or a site, reading pages, jobs, and the verdict."""
