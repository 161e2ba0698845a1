"""What a table's cells mean: its columns, dates, labels and clean text."""
