"""Input files, recognised by their content and streamed."""
