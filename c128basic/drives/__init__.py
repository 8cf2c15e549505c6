"""CBM DOS over a host folder or a disk image."""
