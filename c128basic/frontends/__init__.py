"""The host's side of a machine: window, terminal, pipes, speakers and real time."""
