"""Music in and out: audio files, songs as DATA lines, MIDI, ABC and piano rolls."""
