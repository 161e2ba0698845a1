"""Finding companies, people and countries in texts, with no trained model."""
