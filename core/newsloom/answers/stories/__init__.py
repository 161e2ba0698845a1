"""The stories of a run: finding them, the analyst's edits, their ranking and their chronology."""
