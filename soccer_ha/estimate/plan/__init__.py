"""From a match table and a question to the rows and the model that each league is fitted with."""
