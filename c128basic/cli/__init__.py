"""The command line: arguments, messages and exit codes, a module per command."""
