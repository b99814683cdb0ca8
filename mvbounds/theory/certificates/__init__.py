"""Certificates: a vote's guarantee, and all that it rests on."""
