"""SID register writes to samples."""
