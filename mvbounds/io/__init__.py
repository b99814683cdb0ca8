"""Users' files: tables and votes tables in, and spreadsheets out."""
