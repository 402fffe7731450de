"""How long patient data is kept, legal holds, and the access log's pages."""
