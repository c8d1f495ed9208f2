"""The lesson sources, and the code that builds them into notebooks."""
