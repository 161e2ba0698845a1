"""Who may reach the running app, and how its owner is shown in."""
