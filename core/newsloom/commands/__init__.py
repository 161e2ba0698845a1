"""The subcommands of `newsloom`. Each imports what it needs only when it runs."""
