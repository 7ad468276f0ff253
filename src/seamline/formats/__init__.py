"""Files into documents and rows; results out."""
