"""Tracker modules: MOD, XM, S3M, IT and the others that libxmp plays."""
