"""Small tables in, Plotly figures out. Every piece of users' text is escaped here."""
