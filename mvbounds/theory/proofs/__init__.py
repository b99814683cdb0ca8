"""The numbers of a certificate, for each kind of vote."""
