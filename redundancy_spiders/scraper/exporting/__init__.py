"""Writing a wrapper as a spider that stands alone, out of this package's own source."""
