"""The spiders. `base.SourceSpider` does the fetching for all of them."""
