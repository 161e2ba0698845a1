"""Files to hand on: tables, the report and the packed project."""
