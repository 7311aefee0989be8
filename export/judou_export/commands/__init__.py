"""The subcommands of `judou-export`. They import torch only once they need it."""
