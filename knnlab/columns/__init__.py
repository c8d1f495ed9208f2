"""From a table as a person has it to a matrix of numbers."""
