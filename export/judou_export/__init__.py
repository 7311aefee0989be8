"""The offline side of judou: corpora, training and export."""
