"""Memory, video, sound and timer chips, as registers and RAM."""
