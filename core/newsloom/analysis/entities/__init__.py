"""From the possible names in all texts to entities, with the spellings of each joined."""
