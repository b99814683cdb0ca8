"""What users take away: the certificate, the report and the script."""
