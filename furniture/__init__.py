"""Built-in furniture."""
