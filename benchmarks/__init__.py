"""The measurements behind the figures in the docs. See README.md in this folder."""
