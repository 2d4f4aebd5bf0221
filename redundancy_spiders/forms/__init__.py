"""Getting result pages out of a search form: DeepEL's "Motor", without the fetching."""
