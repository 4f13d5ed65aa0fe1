"""Files of running text: plain text, PDFs and KP20k's source files."""
