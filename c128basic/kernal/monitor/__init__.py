"""The machine-code monitor that MONITOR and BRK enter."""
