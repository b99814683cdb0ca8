"""What users keep: the schema of each file, and the migrations that open earlier ones."""
