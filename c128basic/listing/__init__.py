"""Programs as files: PETSCII, keywords, text conventions and PRG."""
