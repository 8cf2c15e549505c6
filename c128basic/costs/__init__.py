"""What things cost the real machine, in the units of `Clock.spend`."""
