"""The model: a project's files and their items, and the questions that span them. It only reads."""
