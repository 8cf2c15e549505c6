"""The operating system: screen editor, keyboard, channels and the ROM's entry points."""
