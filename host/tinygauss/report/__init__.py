"""Results shown in the terminal, as JSON and as a page. Import the module that you need."""
