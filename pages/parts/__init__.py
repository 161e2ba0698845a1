"""The widgets and state that pages share."""
