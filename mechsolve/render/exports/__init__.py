"""What a solved problem gives beside its pages: text, tables, code, pictures and film."""
